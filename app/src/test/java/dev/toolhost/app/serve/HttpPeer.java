package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static dev.toolhost.app.serve.Peer.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.EventReader;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Revision;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** A server on HTTP, and a bare client of it. */
final class HttpPeer implements AutoCloseable {
  private static final String HANDSHAKE =
      "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"initialize\"}";

  URI url;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AutoCloseable server;

  HttpPeer(Scratch scratch, Limits limits, String... flags) throws IOException {
    this(new Running(scratch, limits, flags));
  }

  private HttpPeer(Running server) throws IOException {
    this(server.url(), server);
  }

  HttpPeer(URI url, AutoCloseable server) {
    this.url = url;
    this.server = server;
  }

  /** The status of a handshake with exactly these headers, which the JDK's client cannot send. */
  int status(String... headers) throws IOException {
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

  HttpResponse<InputStream> post(String method, ObjectNode params, String... headers)
      throws Exception {
    return post(
        new Message.Request(new TextNode("id" + System.nanoTime()), method, params), headers);
  }

  HttpResponse<InputStream> post(Message message, String... headers) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url).header("Content-Type", "application/json");
    return http.send(
        (headers.length == 0 ? request : request.headers(headers))
            .POST(HttpRequest.BodyPublishers.ofByteArray(message.toBytes()))
            .build(),
        HttpResponse.BodyHandlers.ofInputStream());
  }

  HttpResponse<InputStream> callModern(ObjectNode call, String... headers) throws Exception {
    return postModern("tools/call", call, headers);
  }

  String open() throws Exception {
    return post("initialize", json("{'capabilities': {'elicitation': {}}}"))
        .headers()
        .firstValue(McpHeaders.SESSION_ID)
        .orElseThrow();
  }

  String call(String session, String tool, String arguments) throws Exception {
    return text(
        first(post("tools/call", Peer.tool(tool, arguments), McpHeaders.SESSION_ID, session)));
  }

  static JsonNode first(HttpResponse<InputStream> response) throws IOException {
    boolean isStream =
        response.headers().allValues("Content-Type").contains(EventWriter.MEDIA_TYPE);
    return isStream
        ? next(new EventReader(response.body()))
        : Message.read(response.body()).toJson();
  }

  static JsonNode next(EventReader events) throws IOException {
    return ((EventReader.Data) events.next()).message().toJson();
  }

  /** A request with no body. */
  HttpResponse<InputStream> bare(String method, String... headers) throws Exception {
    return http.send(
        HttpRequest.newBuilder(url)
            .headers(headers)
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build(),
        HttpResponse.BodyHandlers.ofInputStream());
  }

  HttpResponse<InputStream> listen(String... headers) throws Exception {
    return postModern("subscriptions/listen", json("{'notifications': {}}"), headers);
  }

  HttpResponse<InputStream> postModern(String method, ObjectNode params, String... headers)
      throws Exception {
    List<String> all =
        new ArrayList<>(
            List.of(McpHeaders.PROTOCOL_VERSION, Revision.LATEST.id(), McpHeaders.METHOD, method));
    McpHeaders.nameOf(method, params).ifPresent(name -> all.addAll(List.of(McpHeaders.NAME, name)));
    all.addAll(List.of(headers));
    return post(method, Peer.modern(params, "{'elicitation': {}}"), all.toArray(String[]::new));
  }

  @Override
  public void close() throws Exception {
    server.close();
  }
}
