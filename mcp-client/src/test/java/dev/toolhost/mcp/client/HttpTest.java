package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.MockHttpServer.reply;
import static dev.toolhost.mcp.client.Rig.await;
import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpTest extends HttpRigTest {
  @Test
  void forgottenSessionIsRenewedOnceAndEndedOnClose() throws Exception {
    MockHttpServer server = http();
    rig.with(server.entry().set("headers", json("{'X-Key':'k'}"))).call("echo", "{}");
    server.sessions.clear();
    assertThat(rig.call("echo", "{}").isError()).isFalse();
    assertThat(server.seen("initialize")).hasSize(2);
    assertThat(server.seen("tools/call")).hasSize(3);
    rig.servers.close();
    assertThat(server.seen).allMatch(request -> "k".equals(request.headers().getFirst("X-Key")));
    assertThat(server.seen)
        .filteredOn(request -> request.verb().equals("DELETE"))
        .extracting(request -> request.headers().getFirst("Mcp-Session-Id"))
        .containsExactlyElementsOf(server.sessions);
  }

  @Test
  void closedStreamIsResumedAndTheCallNotRepeated() throws Exception {
    MockHttpServer server = http();
    server.interceptor =
        (request, exchange) -> {
          if (request.method().equals("tools/call")) {
            MockHttpServer.stream(exchange, "id: e1\nretry: 1\ndata:\n\n");
          } else if ("e1".equals(request.headers().getFirst("Last-Event-ID"))) {
            JsonNode id = server.seen("tools/call").get(0).body().path("id");
            MockHttpServer.stream(exchange, "")
                .accept(MockServer.json("{'id':%s,'result':{'content':['late']}}", id));
          } else {
            return false;
          }
          exchange.close();
          return true;
        };
    assertThat(rig.with(server.entry()).call("echo", "{}").text()).isEqualTo("late");
    assertThat(server.seen("tools/call")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"429,2", "500,1", "503,1", "0,1"})
  void onlyACallThatCannotHaveRunIsSentAgain(int status, int sent) throws Exception {
    MockHttpServer server = http("era=modern");
    server.interceptor =
        (request, exchange) -> {
          boolean isFirstCall =
              request.method().equals("tools/call") && server.seen("tools/call").size() == 1;
          if (isFirstCall && status == 0) {
            throw new IOException("drops the connection");
          }
          return isFirstCall && reply(exchange, status, "");
        };
    rig.with(server.entry());
    if (sent == 1) {
      assertThat(failureOf(() -> rig.call("echo", "{}")).kind()).isEqualTo(ErrorKind.UNAVAILABLE);
    } else {
      assertThat(rig.call("echo", "{}").isError()).isFalse();
    }
    assertThat(server.seen("tools/call")).hasSize(sent);
  }

  @Test
  void modernRequestsMirrorTheirBodyInHeaders() throws Exception {
    MockHttpServer server =
        httpWithTools(
            "{'name':'größe','inputSchema':{'properties':{'r':{'type':'string','x-mcp-header':'Region'}}}}");
    rig.with(server.entry()).call("größe", "{'r':'eu'}");
    assertThat(List.of("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name", "Mcp-Param-Region"))
        .map(server.seen("tools/call").get(0).headers()::getFirst)
        .containsExactly("2026-07-28", "tools/call", "=?base64?Z3LDtsOfZQ==?=", "eu");
  }

  @Test
  void legacyCallIsCancelledByNotice() throws Exception {
    MockHttpServer server = http();
    rig.with(server.entry());
    Future<ToolResult> call = rig.threads.submit(() -> rig.call("hang", "{}"));
    await(() -> !server.seen("tools/call").isEmpty());
    call.cancel(true);
    await(() -> !server.seen("notifications/cancelled").isEmpty());
  }

  @Test
  void modernCallIsCancelledByClosingItsStream() throws Exception {
    MockHttpServer server = http("era=modern");
    CountDownLatch closed = new CountDownLatch(1);
    server.interceptor =
        (request, exchange) -> {
          if (!request.method().equals("tools/call")) {
            return false;
          }
          try {
            exchange.getResponseHeaders().add("Content-Type", EventWriter.MEDIA_TYPE);
            exchange.sendResponseHeaders(200, 0);
            while (true) {
              new EventWriter(exchange.getResponseBody()).keepAlive();
              LockSupport.parkNanos(5_000_000);
            }
          } finally {
            closed.countDown();
          }
        };
    rig.with(server.entry());
    Future<ToolResult> call = rig.threads.submit(() -> rig.call("hang", "{}"));
    await(() -> !server.seen("tools/call").isEmpty());
    call.cancel(true);
    closed.await();
    assertThat(server.seen("notifications/cancelled")).isEmpty();
  }

  @Test
  void redirectsAreFollowedOnlyWithinTheOrigin() throws Exception {
    MockHttpServer server = http();
    MockHttpServer other = http();
    server.route(
        "/moved",
        exchange -> {
          exchange
              .getResponseHeaders()
              .add(
                  "Location",
                  exchange.getRequestURI().getPath().endsWith("away") ? other.url("/mcp") : "/mcp");
          reply(exchange, 307, "");
        });
    assertThat(
            rig.with(Json.object().put("url", server.url("/moved"))).call("echo", "{}").isError())
        .isFalse();
    rig.with(Json.object().put("url", server.url("/moved/away")));
    assertThat(failureOf(() -> rig.call("echo", "{}")))
        .hasMessageContaining("redirects to " + other.url("/mcp"));
    assertThat(other.seen).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"301,1", "302,1", "303,1", "307,2", "308,2"})
  void callIsSentOnOnlyByARedirectThatSaysItDidNotRun(int status, int sent) throws Exception {
    MockHttpServer server = http("era=modern");
    server.interceptor =
        (request, exchange) -> {
          if (!request.method().equals("tools/call") || server.seen("tools/call").size() > 1) {
            return false;
          }
          exchange.getResponseHeaders().add("Location", "/mcp?again");
          return reply(exchange, status, "");
        };
    rig.with(server.entry());
    if (sent == 1) {
      assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("redirects to");
    } else {
      assertThat(rig.call("echo", "{}").isError()).isFalse();
    }
    assertThat(server.seen("tools/call")).hasSize(sent);
  }

  @ParameterizedTest
  @CsvSource({"301,era=legacy", "302,era=modern"})
  void callGoesStraightToWhereItsServerHasMoved(int status, String era) throws Exception {
    MockHttpServer server = http(era);
    server.interceptor =
        (request, exchange) -> {
          if (!exchange.getRequestURI().getPath().equals("/old")) {
            return false;
          }
          exchange.getResponseHeaders().add("Location", "mcp");
          return reply(exchange, status, "");
        };
    assertThat(rig.with(Json.object().put("url", server.url("/old"))).call("echo", "{}").isError())
        .isFalse();
    assertThat(server.seen("tools/call")).hasSize(1);
  }

  @Test
  void modernServerThatIsSlowToAnswerTheProbeIsStillModern() throws Exception {
    MockHttpServer server = http("era=modern");
    CompletableFuture<Boolean> refused = new CompletableFuture<>();
    server.interceptor =
        (request, exchange) -> {
          if (request.method().equals("initialize")) {
            return refused.complete(reply(exchange, 400, ""));
          }
          return !refused.join();
        };
    rig.with(server.entry()).call("echo", "{}");
    assertThat(rig.servers.status().get(0).revision()).isEqualTo("2026-07-28");
  }

  @Test
  void urlThatIsNoMcpServerSaysSo() throws Exception {
    MockHttpServer server = http();
    server.route("/page", exchange -> reply(exchange, 200, "<html></html>"));
    rig.with(Json.object().put("url", server.url("/page")));
    assertThat(rig.servers.check().get(0).problem()).contains("HTTP 200 with no MCP message");
  }

  @ParameterizedTest
  @CsvSource({"400,true", "400,false", "404,true", "404,false"})
  void errorThatSpeaksOfASessionIsRetriedOnlyIfOursIsGone(int status, boolean isGone)
      throws Exception {
    MockHttpServer server = http();
    rig.with(server.entry()).toolNames();
    String session = server.sessions.iterator().next();
    server.interceptor =
        (request, exchange) ->
            session.equals(request.headers().getFirst("Mcp-Session-Id"))
                && request.body().has("id")
                && (isGone || request.method().equals("tools/call"))
                && reply(
                    exchange,
                    status,
                    MockServer.json(
                        "{'id':%s,'error':{'code':-32000,'message':'No such session'}}",
                        request.body().path("id")));
    if (isGone) {
      assertThat(rig.call("echo", "{}").isError()).isFalse();
    } else {
      assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("No such session");
    }
    assertThat(server.seen("tools/call")).hasSize(isGone ? 2 : 1);
  }

  @Test
  void subscriptionOutlastsARestartOfItsServer() throws Exception {
    MockHttpServer server = http();
    CompletableFuture<HttpExchange> stream = new CompletableFuture<>();
    server.interceptor =
        (request, exchange) -> {
          if (!request.verb().equals("GET") || stream.isDone()) {
            return false;
          }
          MockHttpServer.stream(exchange, "retry: 1\n\n");
          return stream.complete(exchange);
        };
    rig.with(server.entry()).servers.subscribe("mock://note", () -> {}).orElseThrow();
    HttpExchange open = stream.get();
    server.sessions.clear();
    server.interceptor =
        (request, exchange) -> request.verb().equals("GET") && reply(exchange, 404, "");
    open.close();
    await(() -> server.seen("resources/subscribe").size() == 2);
  }
}
