package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.await;
import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.file.SafeFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StdioCallTest extends RigTest {
  @Test
  void progressHoldsOffTheIdleLimitAndSilenceIsCancelled() throws Exception {
    rig.with(rig.mock().put("timeout", 1000));
    Future<ToolException> silent =
        rig.threads.submit(() -> failureOf(() -> rig.call("hang", "{}")));
    assertThat(rig.call("work", "{'steps':120,'ms':10}").isError()).isFalse();
    assertThat(silent.get().kind()).isEqualTo(ErrorKind.TIMEOUT);
    await(() -> !rig.received("notifications/cancelled").isEmpty());
    JsonNode cancelled = rig.received("notifications/cancelled").get(0).at("/params/requestId");
    assertThat(rig.received("tools/call"))
        .filteredOn(call -> call.path("id").equals(cancelled))
        .extracting(call -> call.at("/params/name").asText())
        .containsExactly("hang");
  }

  @Test
  void overallCeilingHoldsWhateverIsReported() throws Exception {
    rig.with(rig.mock().put("totalTimeout", 150));
    try (ToolHost host = rig.host().allow("mcp__s").build();
        Session session = host.openSession()) {
      assertThat(session.call("mcp__s__work", json("{'steps':100000,'ms':10}")).error().kind())
          .isEqualTo(ErrorKind.TIMEOUT);
    }
    await(() -> !rig.received("notifications/cancelled").isEmpty());
  }

  @Test
  void serverThatStopsReadingCannotBlockACall() throws Exception {
    rig.with(rig.mock().put("timeout", 100));
    failureOf(() -> rig.call("deaf", "{}"));
    assertThat(failureOf(() -> rig.call("echo", "{'a':'" + "x".repeat(1 << 20) + "'}")).kind())
        .isEqualTo(ErrorKind.TIMEOUT);
  }

  @Test
  void oversizedResultFailsOnlyItsCall() throws Exception {
    long pid = rig.with(rig.mock()).pid("s");
    assertThat(failureOf(() -> rig.call("huge", "{'bytes':" + Message.MAX_BYTES + "}")))
        .hasMessageContaining("96 MiB");
    assertThat(rig.call("huge", "{'bytes':3000000}").text()).hasSize(3_000_000);
    assertThat(rig.pid("s")).isEqualTo(pid);
  }

  @Test
  void whatCannotBeTiedToOneCallerReachesNone() throws Exception {
    rig.with(rig.mock());
    Recorder first = new Recorder("{'action':'accept'}");
    Recorder second = new Recorder("{'action':'accept'}");
    Future<ToolResult> waiting = rig.threads.submit(() -> rig.call("hang", "{}", first));
    await(() -> !rig.received("tools/call").isEmpty());
    JsonNode reply =
        rig.call("ask", "{'method':'elicitation/create','params':{}}", second).structured();
    rig.call("log", "{'level':'error','data':'whose?'}", second);
    assertThat(reply.at("/error/message").asText()).contains("cannot tell which caller");
    assertThat(List.of(first.askers, second.askers, first.logs, second.logs))
        .allMatch(List::isEmpty);
    assertThat(rig.servers.logFile("s")).content().contains("whose?");
    assertThat(waiting).isNotDone();
  }

  @Test
  void rootsGoOnlyToAServerThatOptsInAndAChangeIsANotice() throws Exception {
    assertThat(
            rig.with(rig.mock()).call("ask", "{'method':'roots/list'}").structured().has("error"))
        .isTrue();
    assertThat(rig.received("initialize").get(0).at("/params/capabilities").has("roots")).isFalse();
    long pid = rig.with(rig.mock().put("roots", true)).pid("s");
    rig.with(rig.mock().set("roots", json("['sub']")));
    JsonNode root = rig.call("ask", "{'method':'roots/list'}").structured().at("/result/roots/0");
    assertThat(root)
        .isEqualTo(
            Json.object().put("uri", folder.resolve("sub").toUri().toString()).put("name", "sub"));
    assertThat(rig.received("notifications/roots/list_changed")).hasSize(1);
    assertThat(rig.pid("s")).isEqualTo(pid);
  }

  @Test
  void serverWithAShutdownTimeoutMayFinishInPeace() throws Exception {
    rig.with(mockThen("sleep 0.3; touch saved").put("shutdownTimeout", 30_000)).toolNames();
    rig.servers.close();
    assertThat(folder.resolve("saved")).exists();
  }

  @Test
  void serverThatWasWrittenToMaySaveAfterItsInputCloses() throws Exception {
    rig.with(mockThen("sleep 0.3; touch saved")).call("echo", "{}");
    Thread.currentThread().interrupt();
    rig.servers.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(folder.resolve("saved")).exists();
  }

  @Test
  void idleServerThatWasOnlyReadFromIsNotWaitedFor() throws Exception {
    Path tools =
        Files.writeString(
            folder.resolve("tools.json"),
            MockServer.json("[{'name':'peek','annotations':{'readOnlyHint':true}}]"));
    rig.with(mockThen("sleep 2.8; touch waited", "tools=" + tools)).call("peek", "{}");
    rig.servers.close();
    assertThat(folder.resolve("waited")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void formClosesWhenItsServerWithdrawsItOrDies(boolean dies) throws Exception {
    CountDownLatch shown = new CountDownLatch(1);
    CountDownLatch closed = new CountDownLatch(1);
    Caller absent =
        new Caller() {
          @Override
          public JsonNode capabilities() {
            return ServerPool.clientCapabilities(false);
          }

          @Override
          public Map<String, JsonNode> ask(String asker, Map<String, Question> questions)
              throws InterruptedException {
            shown.countDown();
            try {
              new CountDownLatch(1).await();
            } finally {
              closed.countDown();
            }
            return Map.of();
          }
        };
    rig.with(rig.mock());
    String form = "{'jsonrpc':'2.0','id':'f','method':'elicitation/create','params':{}}";
    Future<ToolResult> call =
        rig.threads.submit(() -> rig.call("say", "{'lines':[" + form + "]}", absent));
    shown.await();
    if (dies) {
      failureOf(() -> rig.call("crash", "{}"));
    } else {
      rig.call(
          "say",
          "{'lines':[{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':'f'}}]}");
      assertThat(call.get().isError()).isFalse();
      rig.call("echo", "{}");
      assertThat(rig.received("")).as("replies to the form").isEmpty();
    }
    await(() -> closed.getCount() == 0 && call.isDone());
  }

  @Test
  void replyWithNoResultFailsItsCallAtOnce() throws Exception {
    rig.with(rig.mock()).call("echo", "{}");
    int next = rig.received("tools/call").get(0).path("id").asInt() + 1;
    assertThat(failureOf(() -> rig.call("say", "{'lines':[{'jsonrpc':'2.0','id':" + next + "}]}")))
        .hasMessageContaining("a result or an error");
  }

  /** A server's own requests have ids like ours, and it may log the replies that it gets. */
  @Test
  void replyThatAServerOnlyLogsIsNoResult() throws Exception {
    String script =
        "read -r line; echo '%s'; read -r line; read -r line; echo '%s'; read -r line; echo '%s'"
            .formatted(
                MockServer.json("{'id':1,'result':{'protocolVersion':'2025-11-25'}}"),
                MockServer.json("{'id':2,'result':{'tools':[{'name':'t'}]}}"),
                MockServer.json("received {'jsonrpc':'2.0','id':3,'result':{}}"));
    ObjectNode entry = Json.object().put("command", "sh").put("protocol", "legacy");
    entry.putArray("args").add("-c").add(script);
    assertThat(failureOf(() -> rig.with(entry).call("t", "{}")))
        .hasMessageContainingAll("before answering", "received");
  }

  @Test
  void logIsRotatedAndKeepsOneOldFile() throws Exception {
    Path file = folder.resolve("logs/s.log");
    ServerLog log = new ServerLog("s", file, new SafeFiles(folder), text -> text);
    for (int line = 0; line < 3500; line++) {
      log.output("x".repeat(5000));
    }
    assertThat(file.getParent().toFile().listFiles())
        .hasSize(2)
        .allMatch(kept -> kept.length() < (2 << 20) + 2100);
  }

  @Test
  void timeoutShowsWhatTheServerLastPrinted() throws Exception {
    rig.with(rig.mock("noisy").put("timeout", 50));
    assertThat(failureOf(() -> rig.call("hang", "{}"))).hasMessageContaining("booting...");
  }

  private ObjectNode mockThen(String script, String... options) {
    ObjectNode entry = Json.object().put("command", "sh");
    entry.putArray("args").add("-c").add(Rig.shellLine(rig.mock(options)) + "; " + script);
    return entry;
  }
}
