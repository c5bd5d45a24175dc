package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.await;
import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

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
    ObjectNode entry = Json.object().put("command", "sh").put("shutdownTimeout", 30_000);
    entry.putArray("args").add("-c").add(Rig.shellLine(rig.mock()) + "; sleep 0.3; touch saved");
    rig.with(entry).call("echo", "{}");
    rig.servers.close();
    assertThat(folder.resolve("saved")).exists();
  }
}
