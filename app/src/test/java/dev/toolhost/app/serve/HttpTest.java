package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.HttpPeer.first;
import static dev.toolhost.app.serve.Peer.json;
import static dev.toolhost.app.serve.Peer.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.EventReader;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Revision;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class HttpTest {
  private Scratch scratch;
  private HttpPeer peer;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  @AfterEach
  void stop() throws Exception {
    if (peer != null) {
      peer.close();
    }
  }

  private void start(String... flags) throws IOException {
    peer = new HttpPeer(scratch, Limits.STANDARD, flags);
  }

  @Test
  void wantsItsTokenItsHostAndAKnownOrigin() throws Exception {
    start("--http", "0", "--allow-host", "tools.test", "--allow-host", "Tool_Box:80");
    Path file = scratch.toolhostHome().resolve("tokens/serve-bearer");
    String token = "Authorization: Bearer " + Files.readString(file).strip();
    String type = "Content-Type: application/json";
    String host = "Host: " + peer.url.getAuthority();

    assertThat(peer.url.getHost()).isEqualTo("127.0.0.1");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(peer.status(host, type, token)).isEqualTo(200);
    assertThat(peer.status("Host: tools.test", type, token, "Origin: https://tools.test"))
        .isEqualTo(200);
    assertThat(peer.status("Host: tool_box:8765", type, token, "Origin: app://tool_box"))
        .isEqualTo(200);
    assertThat(peer.status(host, type)).isEqualTo(401);
    assertThat(peer.status(host, type, token + "x")).isEqualTo(401);
    assertThat(peer.status(type, token)).isEqualTo(403);
    assertThat(peer.status("Host: localhost.other.test", type, token)).isEqualTo(403);
    assertThat(peer.status(host, type, token, "Origin: http://other.test")).isEqualTo(403);
    assertThat(peer.status(host, type, token, "Origin: null")).isEqualTo(403);
    assertThat(peer.status(host, token, "Content-Type: text/plain")).isEqualTo(415);
    assertThat(peer.status(host, type, token, "Content-Length: " + (Message.MAX_BYTES + 1)))
        .isEqualTo(413);

    peer.close();
    start("--http", "0");
    assertThat(peer.status(host, type, token)).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--http 70000",
        "--http localhost",
        "--http 0 --allow-host https://tools.test",
        "--no-auth"
      })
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
    String one = peer.open();
    String other = peer.open();
    peer.call(one, "Bash", "{'command': 'cd sub'}");
    assertThat(peer.call(one, "Bash", "{'command': 'pwd'}").strip()).endsWith("sub");
    assertThat(peer.call(other, "Bash", "{'command': 'pwd'}").strip()).endsWith("project");

    assertThat(
            peer.bare(
                    "DELETE", McpHeaders.SESSION_ID, one, McpHeaders.PROTOCOL_VERSION, "1999-01-01")
                .statusCode())
        .isEqualTo(400);
    assertThat(peer.bare("DELETE", McpHeaders.SESSION_ID, one).statusCode()).isEqualTo(200);
    assertThat(peer.post("ping", Json.object(), McpHeaders.SESSION_ID, one).statusCode())
        .isEqualTo(404);
    assertThat(peer.post("ping", Json.object(), McpHeaders.SESSION_ID, other).statusCode())
        .isEqualTo(200);
    assertThat(peer.post("ping", Json.object()).statusCode()).isEqualTo(400);
  }

  @Test
  void clientsThatCannotBeToldApartShareNoApproval() throws Exception {
    start("--http", "0", "--no-auth");
    JsonNode round =
        first(peer.callModern(Peer.tool("Write", "{'file_path': 'a.txt', 'content': ''}")));
    assertThat(round.findValue("enum"))
        .extracting(JsonNode::asText)
        .containsExactly("once", "always");
  }

  @Test
  void aQueryKeepsModernClientsOfOneNameApart() throws Exception {
    scratch.write("sub/a.txt", "");
    start("--http", "0", "--no-auth", "--yes");
    peer.url = peer.url.resolve("/mcp?session=one");
    first(peer.callModern(Peer.tool("Bash", "{'command': 'cd sub'}")));
    assertThat(text(first(peer.callModern(Peer.tool("Bash", "{'command': 'pwd'}")))))
        .contains("project/sub");
    peer.url = peer.url.resolve("/mcp?session=two");
    assertThat(text(first(peer.callModern(Peer.tool("Bash", "{'command': 'pwd'}")))))
        .contains("project")
        .doesNotContain("project/sub");
  }

  @ParameterizedTest
  @ValueSource(strings = {"th1_kept\n", "\uFEFFth1_kept\r\n"})
  void aSavedTokenStillOpensTheServer(String saved) throws Exception {
    scratch.write(scratch.toolhostHome() + "/tokens/serve-bearer", saved);
    start("--http", "0");
    assertThat(
            peer.status(
                "Host: localhost",
                "Content-Type: application/json",
                "Authorization: Bearer th1_kept"))
        .isEqualTo(200);
  }

  @Test
  void onlyANameOrAParameterMayBeEncodedInItsHeader() throws Exception {
    start("--http", "0", "--no-auth");
    assertThat(statusOfGlob("tools/call", "=?base64?R2xvYg==?=")).isEqualTo(200);
    assertThat(statusOfGlob("=?base64?dG9vbHMvY2FsbA==?=", "Glob")).isEqualTo(400);
  }

  @Test
  void aBatchMayHoldOnlyLegacyRequests() throws Exception {
    start("--http", "0", "--no-auth", "--yes");
    String session = peer.open();
    ObjectNode write = Peer.tool("Write", "{'file_path': 'a.txt', 'content': ''}");
    assertThat(postInBatch(session, Peer.modern(write.deepCopy(), "{}")).statusCode())
        .isEqualTo(400);
    assertThat(scratch.project().resolve("a.txt")).doesNotExist();
    assertThat(first(postInBatch(session, write))).hasSize(2);
    assertThat(scratch.project().resolve("a.txt")).exists();
  }

  private HttpResponse<InputStream> postInBatch(String session, ObjectNode call) throws Exception {
    Message ping = new Message.Request(new TextNode("ping"), "ping", Json.object());
    Message request = new Message.Request(new TextNode("call"), "tools/call", call);
    return peer.post(new Message.Batch(List.of(ping, request)), McpHeaders.SESSION_ID, session);
  }

  private int statusOfGlob(String method, String name) throws Exception {
    ObjectNode call = Peer.modern(Peer.tool("Glob", "{'pattern': '*'}"), "{}");
    return peer.post(
            "tools/call",
            call,
            McpHeaders.PROTOCOL_VERSION,
            Revision.LATEST.id(),
            McpHeaders.METHOD,
            method,
            McpHeaders.NAME,
            name)
        .statusCode();
  }

  @Test
  void aRepeatMustMirrorItsArgumentsToo() throws Exception {
    scratch.userSettings(Upstream.settings("{}"));
    start("--http", "0", "--no-auth");
    ObjectNode call = Peer.tool("mcp__up__routed", "{'region': 'north'}");
    call.set(
        "requestState",
        first(peer.callModern(call, "Mcp-Param-Region", "north")).at("/result/requestState"));
    call.set("inputResponses", json("{'approval': {'action': 'accept'}}"));
    assertThat(first(peer.callModern(call, "Mcp-Param-Region", "south")).at("/error/code").asInt())
        .isEqualTo(McpErrors.HEADER_MISMATCH);
    assertThat(
            first(peer.callModern(call, "Mcp-Param-Region", "north")).at("/result/region").asText())
        .isEqualTo("north");
  }

  @Test
  void aServerThatStopsEndsItsStreamsAndAnswersItsCalls() throws Exception {
    start("--http", "0", "--no-auth", "--yes");
    EventReader changes = new EventReader(peer.listen().body());
    EventReader call =
        new EventReader(
            peer.callModern(
                    Peer.tool("Bash", "{'command': 'echo up; sleep 100'}")
                        .set("_meta", json("{'progressToken': 1}")))
                .body());
    assertThat(HttpPeer.next(changes).path("method").asText()).endsWith("acknowledged");
    assertThat(HttpPeer.next(call).at("/params/message").asText()).contains("up");
    peer.close();
    assertThat(HttpPeer.next(changes).at("/result/resultType").asText()).isEqualTo("complete");
    assertThat(text(HttpPeer.next(call))).contains("cancelled");
  }

  @Test
  void aListenerThatTakesNoStreamIsRefused() throws Exception {
    start("--http", "0", "--no-auth");
    assertThat(first(peer.listen("Accept", "application/json")).at("/error/message").asText())
        .contains("text/event-stream");
  }

  @Test
  void closingAModernResponseCancelsTheCall() throws Exception {
    start("--http", "0", "--no-auth", "--yes");
    HttpResponse<InputStream> response =
        peer.callModern(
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
    String one = peer.open();
    peer.post(
        "tools/call",
        Peer.tool("mcp__up__hang", "{}").set("_meta", json("{'progressToken': 1}")),
        McpHeaders.SESSION_ID,
        one);
    while (!peer.call(peer.open(), "mcp__up__history", "{}").contains("hang")) {
      Thread.yield();
    }
    assertThat(peer.call(peer.open(), "mcp__up__ask", "{}")).contains("cannot tell which caller");

    ObjectNode routed = Peer.tool("mcp__up__routed", "{'region': 'north'}");
    assertThat(peer.callModern(routed, "Mcp-Param-Region", "north").statusCode()).isEqualTo(200);
    assertThat(
            first(peer.callModern(routed, "Mcp-Param-Region", "south")).at("/error/code").asInt())
        .isEqualTo(McpErrors.HEADER_MISMATCH);
    assertThat(first(peer.callModern(routed)).at("/error/code").asInt())
        .isEqualTo(McpErrors.HEADER_MISMATCH);
    assertThat(peer.call(peer.open(), "mcp__up__history", "{}")).containsOnlyOnce("routed");
  }

  @Test
  void aProjectThatListsThisAddressDoesNotLoop() throws Exception {
    start("--http", "0", "--no-auth");
    scratch.userSettings(
        "{\"mcpServers\": {\"self\": {\"type\": \"http\", \"url\": \"" + peer.url + "\"}}}");
    String list =
        Json.text(
            first(peer.post("tools/list", Json.object(), McpHeaders.SESSION_ID, peer.open())));
    assertThat(list).contains("\"Read\"", "toolhost itself").doesNotContain("mcp__self");
  }
}
