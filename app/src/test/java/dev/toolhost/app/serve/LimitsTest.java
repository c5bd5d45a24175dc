package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static dev.toolhost.app.serve.Peer.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpHeaders;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LimitsTest {
  private static final Duration LONG = Duration.ofHours(1);
  private static final String WRITE = "{'file_path': 'a.txt', 'content': ''}";

  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  private HttpPeer serveHttp(int sessions, Duration idle, Duration idleWhenFull, int openRequests)
      throws IOException {
    return new HttpPeer(
        scratch,
        new Limits(LONG, LONG, 1, sessions, idle, idleWhenFull, openRequests),
        "--http",
        "0",
        "--no-auth",
        "--yes");
  }

  private Peer serveStdio(Peer.Era era, Duration patience) throws IOException {
    return new Peer(
        new Running(scratch, new Limits(patience, patience, 1, 1, LONG, LONG, 1)),
        era,
        "{'elicitation': {}}");
  }

  private static int ping(HttpPeer peer, String session) throws Exception {
    return peer.post("ping", Json.object(), McpHeaders.SESSION_ID, session).statusCode();
  }

  @Test
  void aSessionPastTheLimitIsRefusedUntilOneEnds() throws Exception {
    try (HttpPeer peer = serveHttp(1, LONG, LONG, 9)) {
      String only = peer.open();
      assertThat(peer.post("initialize", Json.object()).statusCode()).isEqualTo(503);
      assertThat(HttpPeer.first(peer.listen()).at("/error/message").asText())
          .contains("limit of 1 sessions");
      peer.bare("DELETE", McpHeaders.SESSION_ID, only);
      assertThat(ping(peer, peer.open())).isEqualTo(200);
    }
  }

  @Test
  void anIdleSessionMakesWayAndOneWithAStreamDoesNot() throws Exception {
    try (HttpPeer peer = serveHttp(2, LONG, Duration.ZERO, 9)) {
      String listening = peer.open();
      assertThat(peer.bare("GET", McpHeaders.SESSION_ID, listening).statusCode()).isEqualTo(200);
      String idle = peer.open();
      // A request holds its session for a moment after it has been answered.
      while (peer.post("initialize", Json.object()).statusCode() == 503) {
        Thread.sleep(10);
      }
      assertThat(ping(peer, idle)).isEqualTo(404);
      assertThat(ping(peer, listening)).isEqualTo(200);
    }
  }

  @Test
  void anIdleSessionEndsWithItsBackgroundTasks() throws Exception {
    try (HttpPeer peer = serveHttp(9, Duration.ZERO, LONG, 9)) {
      InputStream holding = peer.listen().body();
      peer.callModern(
          Peer.tool(
              "Bash",
              "{'command': 'echo $$ >p; mv p pid; exec sleep 900', 'run_in_background': true}"));
      Path pid = scratch.project().resolve("pid");
      while (!Files.exists(pid)) {
        Thread.sleep(10);
      }
      ProcessHandle task =
          ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();
      holding.close();
      assertThat(task.onExit().get().isAlive()).isFalse();
    }
  }

  @Test
  void aRequestPastTheOpenLimitIsRefused() throws Exception {
    try (HttpPeer peer = serveHttp(9, LONG, LONG, 1)) {
      assertThat(peer.listen().statusCode()).isEqualTo(200);
      HttpResponse<InputStream> refused = peer.post("initialize", Json.object());
      assertThat(refused.statusCode()).isEqualTo(503);
      assertThat(HttpPeer.first(refused).at("/error/message").asText())
          .contains("limit of 1 open requests");
    }
  }

  /** In a process of its own, since the JDK reads this limit once. */
  @Test
  void aRequestThatStallsLosesItsConnection() throws Exception {
    ProcessBuilder builder = scratch.process("serve", "--http", "0", "--no-auth");
    builder
        .command()
        .addAll(
            1,
            List.of("-Dsun.net.httpserver.maxReqTime=1", "-Dsun.net.httpserver.timerMillis=100"));
    Process server = builder.start();
    URI url = Running.urlIn(server.errorReader());
    try (Socket socket = new Socket(url.getHost(), url.getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{"
                  .getBytes(UTF_8));
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    } catch (SocketException e) {
      // A server too busy to have read the bytes by then drops the connection this way.
      assertThat(e.getMessage()).containsAnyOf("reset", "Broken pipe");
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  @Test
  void idleConnectionsKeepNoCopyOfTheirLargeAnswers() throws Exception {
    int size = 3 << 20;
    scratch.write("big.txt", "x".repeat(size));
    scratch.write(
        scratch.toolhostHome() + "/resources/big.yaml", "{uri: 'a://big', file: big.txt}");
    ProcessBuilder builder = scratch.process("serve", "--http", "0", "--no-auth", "--yes");
    builder.command().add(1, "-Xmx64m");
    Process server = builder.start();
    try {
      URI url = Running.urlIn(server.errorReader());
      List<HttpPeer> connected = new ArrayList<>();
      while (connected.size() < 12) {
        HttpPeer peer = new HttpPeer(url, () -> {});
        connected.add(peer);
        JsonNode reply =
            HttpPeer.first(peer.postModern("resources/read", json("{'uri': 'a://big'}")));
        assertThat(reply.at("/result/contents/0/text").asText().length())
            .as(reply.path("error").toString())
            .isEqualTo(size);
      }
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  @Test
  void anAnswerThatCannotBeEncodedBecomesAnErrorOnEveryTransport() throws Exception {
    ObjectNode tooDeep = Json.object();
    for (int depth = 0; depth <= 2 * Json.MAX_DEPTH; depth++) {
      tooDeep = Json.object().set("a", tooDeep);
    }
    Message answer = new Message.Response(new TextNode("mine"), tooDeep);
    ByteArrayOutputStream stdio = new ByteArrayOutputStream();
    new StdioEndpoint(null, InputStream.nullInputStream(), stdio).finish(answer);
    String plain = responseAfter(reply -> reply.finish(answer));
    String streamed =
        responseAfter(
            reply -> {
              reply.send(new Message.Notification("news", Json.object()));
              reply.finish(answer);
            });

    assertThat(List.of(stdio.toString(UTF_8), plain, streamed))
        .allMatch(text -> text.contains("\"id\":\"mine\",\"error\""));
  }

  @Test
  void aCallThatOutlastsTheInputIsCancelled() throws Exception {
    scratch.userSettings("{\"permissions\": {\"allow\": [\"Bash\"]}}");
    try (Peer peer = serveStdio(Peer.Era.LEGACY, Duration.ZERO)) {
      int id =
          peer.send(
              "tools/call",
              Peer.tool("Bash", "{'command': 'echo up; sleep 100'}")
                  .set("_meta", json("{'progressToken': 1}")));
      peer.heard("notifications/progress");
      peer.endInput();
      assertThat(text(peer.reply(id))).contains("cancelled");
    }
  }

  @Test
  void unreadNotificationsAreDroppedAndTheAnswerIsNot() throws Exception {
    String stream =
        responseAfter(
            reply -> {
              for (int i = 0; i < 2 * HttpReply.MAX_BACKLOG; i++) {
                reply.send(new Message.Notification("news", Json.object()));
              }
              reply.finish(new Message.Response(new TextNode("answer"), Json.object()));
            });
    assertThat(stream.lines().filter(line -> line.contains("news"))).hasSize(HttpReply.MAX_BACKLOG);
    assertThat(stream).contains("answer");
  }

  @Test
  void aCancelledRequestGetsAnEmptyStream() throws Exception {
    assertThat(responseAfter(reply -> reply.finish(null)))
        .startsWith("HTTP/1.1 200")
        .contains("text/event-stream")
        .doesNotContain("data:");
  }

  /** The whole response to a request for which this happens before anything is written. */
  private static String responseAfter(Consumer<Channel> work) throws IOException {
    HttpServer server =
        HttpEndpoint.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            HttpReply reply = new HttpReply(exchange, false);
            work.accept(reply);
            reply.deliver(true);
          } catch (InterruptedException e) {
            throw new IllegalStateException(e);
          }
        });
    server.start();
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
      socket.getOutputStream().write("GET / HTTP/1.1\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aLegacyQuestionIsWithdrawnWhenNobodyAnswers() throws Exception {
    try (Peer peer = serveStdio(Peer.Era.LEGACY, Duration.ZERO)) {
      assertThat(text(peer.call("Write", WRITE))).contains("needs approval");
      assertThat(peer.heard("notifications/cancelled").at("/params/requestId"))
          .isEqualTo(peer.heard("elicitation/create").path("id"));
    }
  }

  @Test
  void aModernAnswerThatComesTooLateRunsNothing() throws Exception {
    try (Peer peer = serveStdio(Peer.Era.MODERN, Duration.ZERO)) {
      assertThat(
              peer.callAndAnswer(Peer.tool("Write", WRITE), "{'action': 'accept'}", form -> {})
                  .at("/error/message")
                  .asText())
          .contains("expired");
      assertThat(scratch.project().resolve("a.txt")).doesNotExist();
    }
  }

  @Test
  void watchingTooManyResourcesIsRefused() throws Exception {
    scratch.userSettings(Upstream.settings("{'allow': ['mcp__up']}"));
    try (Peer peer = serveStdio(Peer.Era.LEGACY, LONG)) {
      for (int again = 0; again < 2; again++) {
        assertThat(peer.request("resources/subscribe", json("{'uri': 'up://note'}")).has("result"))
            .isTrue();
      }
      assertThat(peer.request("resources/subscribe", json("{'uri': 'gone://a'}")).toString())
          .contains("at most 1 resources");
      ObjectNode both =
          json("{'notifications': {'resourceSubscriptions': ['up://note', 'gone://a']}}");
      assertThat(peer.request("subscriptions/listen", Peer.modern(both, "{}")).toString())
          .contains("at most 1 resources");
    }
  }
}
