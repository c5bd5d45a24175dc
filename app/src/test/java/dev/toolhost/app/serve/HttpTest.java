package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static dev.toolhost.app.serve.Peer.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.EventReader;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Revision;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class HttpTest {
  private static final String HANDSHAKE =
      "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"initialize\"}";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private Scratch scratch;
  private Running server;
  private URI url;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  @AfterEach
  void stop() throws Exception {
    if (server != null) {
      server.close();
    }
  }

  private void start(String... flags) throws IOException {
    server = new Running(scratch, flags);
    url = server.url();
  }

  /** The status of a handshake with exactly these headers, which the JDK's client cannot send. */
  private int status(String... headers) throws IOException {
    try (Socket socket = new Socket(url.getHost(), url.getPort())) {
      String head = String.join("\r\n", headers);
      String length =
          head.contains("Content-Length") ? "" : "\r\nContent-Length: " + HANDSHAKE.length();
      socket
          .getOutputStream()
          .write(
              ("POST /mcp HTTP/1.1\r\n" + head + length + "\r\n\r\n" + HANDSHAKE).getBytes(UTF_8));
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }

  private HttpResponse<InputStream> post(String method, ObjectNode params, String... headers)
      throws Exception {
    byte[] body =
        new Message.Request(new TextNode("id" + System.nanoTime()), method, params).toBytes();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url).header("Content-Type", "application/json");
    return http.send(
        (headers.length == 0 ? request : request.headers(headers))
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build(),
        HttpResponse.BodyHandlers.ofInputStream());
  }

  private HttpResponse<InputStream> callModern(ObjectNode call, String... headers)
      throws Exception {
    Stream<String> standard =
        Stream.of(
            McpHeaders.PROTOCOL_VERSION,
            Revision.LATEST.id(),
            McpHeaders.METHOD,
            "tools/call",
            McpHeaders.NAME,
            call.path("name").asText());
    return post(
        "tools/call",
        Peer.modern(call, "{'elicitation': {}}"),
        Stream.concat(standard, Stream.of(headers)).toArray(String[]::new));
  }

  private String open() throws Exception {
    return post("initialize", json("{'capabilities': {'elicitation': {}}}"))
        .headers()
        .firstValue(McpHeaders.SESSION_ID)
        .orElseThrow();
  }

  private String call(String session, String tool, String arguments) throws Exception {
    return text(
        first(post("tools/call", Peer.tool(tool, arguments), McpHeaders.SESSION_ID, session)));
  }

  private static JsonNode first(HttpResponse<InputStream> response) throws IOException {
    boolean isStream =
        response.headers().allValues("Content-Type").contains(EventWriter.MEDIA_TYPE);
    return (isStream
            ? ((EventReader.Data) new EventReader(response.body()).next()).message()
            : Message.read(response.body()))
        .toJson();
  }

  @Test
  void wantsItsTokenItsHostAndAKnownOrigin() throws Exception {
    start("--http", "0", "--allow-host", "tools.test");
    Path file = scratch.toolhostHome().resolve("tokens/serve-bearer");
    String token = "Authorization: Bearer " + Files.readString(file).strip();
    String type = "Content-Type: application/json";
    String host = "Host: " + url.getAuthority();

    assertThat(url.getHost()).isEqualTo("127.0.0.1");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(status(host, type, token)).isEqualTo(200);
    assertThat(status("Host: tools.test", type, token, "Origin: https://tools.test"))
        .isEqualTo(200);
    assertThat(status(host, type)).isEqualTo(401);
    assertThat(status(host, type, token + "x")).isEqualTo(401);
    assertThat(status(type, token)).isEqualTo(403);
    assertThat(status("Host: localhost.other.test", type, token)).isEqualTo(403);
    assertThat(status(host, type, token, "Origin: http://other.test")).isEqualTo(403);
    assertThat(status(host, type, token, "Origin: null")).isEqualTo(403);
    assertThat(status(host, token, "Content-Type: text/plain")).isEqualTo(415);
    assertThat(status(host, type, token, "Content-Length: " + (Message.MAX_BYTES + 1)))
        .isEqualTo(413);

    server.close();
    start("--http", "0");
    assertThat(status(host, type, token)).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--http 70000", "--http localhost", "--no-auth"})
  void refusesToStartWithBadFlags(String flags) {
    assertThat(scratch.run(("serve " + flags).split(" ")).exitCode()).isEqualTo(2);
  }

  @Test
  void noAuthIsOnlyForLoopback() throws IOException {
    // The port is taken, so nothing would listen even if the check failed.
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(
              scratch.run("serve", "--no-auth", "--http", "0.0.0.0:" + taken.getLocalPort()).err())
          .contains("only for loopback");
    }
  }

  @Test
  void sessionsAreApartAndEnd() throws Exception {
    scratch.write("sub/a.txt", "");
    start("--http", "0", "--no-auth", "--yes");
    String one = open();
    String other = open();
    call(one, "Bash", "{'command': 'cd sub'}");
    assertThat(call(one, "Bash", "{'command': 'pwd'}").strip()).endsWith("sub");
    assertThat(call(other, "Bash", "{'command': 'pwd'}").strip()).endsWith("project");

    http.send(
        HttpRequest.newBuilder(url).header(McpHeaders.SESSION_ID, one).DELETE().build(),
        HttpResponse.BodyHandlers.discarding());
    assertThat(post("ping", Json.object(), McpHeaders.SESSION_ID, one).statusCode()).isEqualTo(404);
    assertThat(post("ping", Json.object(), McpHeaders.SESSION_ID, other).statusCode())
        .isEqualTo(200);
    assertThat(post("ping", Json.object()).statusCode()).isEqualTo(400);
  }

  @Test
  void sessionsAreLimited() throws Exception {
    start("--http", "0", "--no-auth");
    for (int i = 0; i < HttpSessions.MAX_SESSIONS; i++) {
      assertThat(status("Host: localhost", "Content-Type: application/json")).isEqualTo(200);
    }
    assertThat(post("initialize", Json.object()).statusCode()).isEqualTo(503);
  }

  @Test
  void clientsThatCannotBeToldApartShareNoApproval() throws Exception {
    start("--http", "0", "--no-auth");
    JsonNode round = first(callModern(Peer.tool("Write", "{'file_path': 'a.txt', 'content': ''}")));
    assertThat(round.findValue("enum"))
        .extracting(JsonNode::asText)
        .containsExactly("once", "always");
  }

  @Test
  void aQueryKeepsModernClientsOfOneNameApart() throws Exception {
    scratch.write("sub/a.txt", "");
    start("--http", "0", "--no-auth", "--yes");
    url = url.resolve("/mcp?session=one");
    first(callModern(Peer.tool("Bash", "{'command': 'cd sub'}")));
    assertThat(text(first(callModern(Peer.tool("Bash", "{'command': 'pwd'}")))))
        .contains("project/sub");
    url = url.resolve("/mcp?session=two");
    assertThat(text(first(callModern(Peer.tool("Bash", "{'command': 'pwd'}")))))
        .contains("project")
        .doesNotContain("project/sub");
  }

  @Test
  void closingAModernResponseCancelsTheCall() throws Exception {
    start("--http", "0", "--no-auth", "--yes");
    HttpResponse<InputStream> response =
        callModern(
            Peer.tool("Bash", "{'command': 'echo $$; sleep 1000', 'timeout': 600000}")
                .set("_meta", json("{'progressToken': 1}")));
    ProcessHandle shell =
        ProcessHandle.of(Long.parseLong(first(response).at("/params/message").asText().strip()))
            .orElseThrow();
    response.body().close();
    assertThat(shell.onExit().get().isAlive()).isFalse();
  }

  @Test
  void checksMirroredArgumentsAndDeclinesAQuestionOfUnknownOwner() throws Exception {
    scratch.userSettings(Upstream.settings("{'allow': ['mcp__up']}"));
    start("--http", "0", "--no-auth");
    String one = open();
    post(
        "tools/call",
        Peer.tool("mcp__up__hang", "{}").set("_meta", json("{'progressToken': 1}")),
        McpHeaders.SESSION_ID,
        one);
    while (!call(open(), "mcp__up__history", "{}").contains("hang")) {
      Thread.yield();
    }
    assertThat(call(open(), "mcp__up__ask", "{}")).contains("cannot tell which caller");

    ObjectNode routed = Peer.tool("mcp__up__routed", "{'region': 'north'}");
    assertThat(callModern(routed, "Mcp-Param-Region", "north").statusCode()).isEqualTo(200);
    assertThat(first(callModern(routed, "Mcp-Param-Region", "south")).at("/error/code").asInt())
        .isEqualTo(McpErrors.HEADER_MISMATCH);
    assertThat(first(callModern(routed)).at("/error/code").asInt())
        .isEqualTo(McpErrors.HEADER_MISMATCH);
    assertThat(call(open(), "mcp__up__history", "{}")).containsOnlyOnce("routed");
  }

  @Test
  void aProjectThatListsThisAddressDoesNotLoop() throws Exception {
    start("--http", "0", "--no-auth");
    scratch.userSettings(
        "{\"mcpServers\": {\"self\": {\"type\": \"http\", \"url\": \"" + url + "\"}}}");
    String list =
        Json.text(first(post("tools/list", Json.object(), McpHeaders.SESSION_ID, open())));
    assertThat(list).contains("\"Read\"", "toolhost itself").doesNotContain("mcp__self");
  }
}
