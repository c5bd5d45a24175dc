package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.MockHttpServer.reply;
import static dev.toolhost.mcp.client.Rig.await;
import static dev.toolhost.mcp.client.Rig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Servers that forget, change or flood. */
class RecoveryTest extends HttpRigTest {
  @Test
  void serverThatKeepsNoSessionIsNotGreetedForEver() throws Exception {
    MockHttpServer server = http();
    server.interceptor =
        (request, exchange) ->
            request.headers().containsKey("Mcp-Session-Id") && reply(exchange, 404, "");
    rig.with(server.entry()).servers.prestart("mcp__s__echo");
    await(() -> !server.seen("tools/list").isEmpty());
    await(() -> rig.servers.status().get(0).state() == ServerStatus.State.FAILED);
    assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("keeps forgetting");
    // The start, then the call's: to learn the terms, to ask for the list, and to ask again.
    assertThat(server.seen("initialize")).hasSizeLessThanOrEqualTo(4);
  }

  @Test
  void modernServerThatTurnsLegacyIsGreetedAgain() throws Exception {
    MockHttpServer server = http("era=modern");
    MockServer legacy = new MockServer();
    rig.with(server.entry()).call("echo", "{}");
    server.interceptor =
        (request, exchange) -> {
          if (request.headers().containsKey("Mcp-Method") || !request.body().has("id")) {
            return reply(exchange, 400, "");
          }
          StringBuilder answer = new StringBuilder();
          legacy.handle(Json.text(request.body()), answer::append);
          return reply(exchange, 200, answer.toString());
        };
    assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("HTTP 400");
    assertThat(rig.call("echo", "{}").isError()).isFalse();
    assertThat(rig.servers.status().get(0).revision()).isEqualTo("2025-11-25");
  }

  @Test
  void remoteServerThatIgnoresTheProbeIsGreetedLongBeforeItsTimeout() throws Exception {
    MockHttpServer server = http();
    server.interceptor = (request, exchange) -> request.method().equals("server/discover");
    rig.with(server.entry().put("startupTimeout", 3_600_000)).call("echo", "{}");
    assertThat(rig.servers.status().get(0).revision()).isEqualTo("2025-11-25");
  }

  @Test
  void legacyToolsOwnErrorCodeCostsNoSession() throws Exception {
    MockHttpServer server = http();
    server.answer("tools/call", "'error':{'code':-32022,'message':'Out of stock'}");
    rig.with(server.entry());
    assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("Out of stock");
    assertThat(rig.servers.status().get(0).state()).isEqualTo(ServerStatus.State.CONNECTED);
  }

  @Test
  void subscriptionThatItsServerCancelsIsOpenedAgain() throws Exception {
    rig.with(rig.mock("era=modern")).call("echo", "{}");
    JsonNode id = rig.received("subscriptions/listen").get(0).path("id");
    rig.call(
        "say",
        "{'lines':[{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':"
            + id
            + "}}]}");
    await(() -> rig.received("subscriptions/listen").size() == 2);
  }

  @Test
  void floodOfUpdatesWaitsBehindASlowListenerAsOne() throws Exception {
    MockHttpServer server = http();
    AtomicInteger heard = new AtomicInteger();
    Semaphore slow = new Semaphore(0);
    rig.with(server.entry())
        .servers
        .subscribe(
            "mock://note",
            () -> {
              heard.incrementAndGet();
              slow.acquireUninterruptibly();
            })
        .orElseThrow();
    String update =
        "{'jsonrpc':'2.0','method':'notifications/resources/updated','params':{'uri':'mock://note'}}";
    try {
      rig.call("say", "{'lines':[" + update + "]}");
      await(() -> heard.get() == 1);
      rig.call("say", "{'lines':[" + String.join(",", Collections.nCopies(200, update)) + "]}");
      assertThat(heard).hasValue(1);
    } finally {
      slow.release(1000);
    }
    await(() -> heard.get() == 2);
  }

  @Test
  void pausesDoubleUpToAMinuteAndStartAfreshOnceAnAttemptLasts() {
    AtomicLong nanos = new AtomicLong();
    Backoff backoff = new Backoff(nanos::get);
    List<Long> pauses = new ArrayList<>();
    for (int attempt = 0; attempt < 9; attempt++) {
      pauses.add(backoff.nextMillis());
      nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(pauses.get(attempt) + 100));
    }
    assertThat(pauses).startsWith(500L, 1000L, 2000L).endsWith(32_000L, 60_000L, 60_000L);
    nanos.addAndGet(TimeUnit.SECONDS.toNanos(30));
    assertThat(backoff.nextMillis()).isEqualTo(500);
  }
}
