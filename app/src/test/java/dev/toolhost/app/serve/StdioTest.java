package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static dev.toolhost.app.serve.Peer.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.protocol.McpErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class StdioTest {
  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  @ParameterizedTest
  @EnumSource(Peer.Era.class)
  void overlappingCallsPastTheRunningLimitEachGetTheirOwnReply(Peer.Era era) throws Exception {
    int calls = 2 * Admission.MAX_RUNNING;
    for (int i = 0; i < 50; i++) {
      scratch.write(i + ".txt", ("雪" + i + ";").repeat(200));
    }
    try (Peer peer = new Peer(scratch, era, "{}")) {
      List<Integer> ids = new ArrayList<>();
      for (int i = 0; i < calls; i++) {
        ids.add(peer.send("tools/call", Peer.tool("Read", "{'file_path': '" + i % 50 + ".txt'}")));
      }
      for (int i = 0; i < calls; i++) {
        assertThat(text(peer.reply(ids.get(i)))).endsWith(("雪" + i % 50 + ";").repeat(200));
      }
      assertThat(peer.unclaimed()).isEmpty();
    }
  }

  @Test
  void workPastTheWaitingLimitIsRefusedAndTheRestRuns() throws Exception {
    Admission admission = new Admission(Runnable::run);
    AtomicInteger started = new AtomicInteger();
    for (int i = 0; i < Admission.MAX_RUNNING + Admission.MAX_WAITING; i++) {
      admission.enter(started::incrementAndGet);
    }
    assertThatThrownBy(() -> admission.enter(started::incrementAndGet))
        .hasMessageContaining("did not run");
    assertThat(started).hasValue(Admission.MAX_RUNNING);
    admission.leave();
    assertThat(started).hasValue(Admission.MAX_RUNNING + 1);
  }

  @Test
  void badInputFailsAlone() throws Exception {
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}")) {
      peer.write("not json");
      assertThat(peer.await(message -> true).at("/error/code").asInt())
          .isEqualTo(RpcError.PARSE_ERROR);
      assertThat(peer.request("no/such", Json.object()).at("/error/code").asInt())
          .isEqualTo(RpcError.METHOD_NOT_FOUND);
      assertThat(
              peer.request("tools/call", json("{'name': 'Read', 'arguments': []}"))
                  .at("/error/message")
                  .asText())
          .contains("must be an object");
      assertThat(peer.call("Reed", "{}").at("/error/message").asText()).contains("Read");
      assertThat(peer.call("Read", "{}").at("/result/_meta/dev.toolhost~1error/kind").asText())
          .isEqualTo("invalid_input");
      assertThat(
              peer.request("resources/read", json("{'uri': 'no://such'}"))
                  .at("/error/code")
                  .asInt())
          .isEqualTo(McpErrors.RESOURCE_NOT_FOUND);
      peer.write(
          "[{'jsonrpc': '2.0', 'id': 'a', 'method': 'ping'}, {'jsonrpc': '2.0', 'method': 'x'}, 7]");
      assertThat(peer.await(JsonNode::isArray)).hasSize(2);
    }
  }

  @ParameterizedTest
  @CsvSource({"2024-11-05,2024-11-05", "2025-06-18,2025-06-18", "1999-01-01,2025-11-25"})
  void pipedRequestsAreAnsweredBeforeItEnds(String asked, String agreed) throws Exception {
    scratch.write("a.txt", "piped");
    String lines =
        "{'jsonrpc': '2.0', 'id': 1, 'method': 'initialize', 'params': {'protocolVersion': '"
            + asked
            + "'}}\n"
            + "{'jsonrpc': '2.0', 'id': 2, 'method': 'tools/call', 'params': {'name': 'Read', 'arguments': {'file_path': 'a.txt'}}}\n";
    Scratch.Ran ran = scratch.pipe(lines.replace('\'', '"'), "serve");
    assertThat(ran.exitCode()).isZero();
    assertThat(ran.out().lines())
        .satisfiesExactly(
            first -> assertThat(first).contains(agreed),
            second -> assertThat(second).contains("piped"));
  }

  @Test
  void aNullProgressTokenAsksForNoProgress() throws Exception {
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}", "--yes")) {
      ObjectNode call =
          Peer.tool("Bash", "{'command': 'echo begun; sleep 0.3'}")
              .set("_meta", json("{'progressToken': null}"));
      assertThat(text(peer.request("tools/call", call))).contains("begun");
      assertThat(peer.unclaimed()).isEmpty();
    }
  }

  @Test
  void generatedRequestsEachGetOneAnswerAndNoneIsAnInternalError() throws Exception {
    List<String> methods =
        List.of(
            "initialize",
            "ping",
            "logging/setLevel",
            "server/discover",
            "tools/list",
            "tools/call",
            "prompts/list",
            "prompts/get",
            "resources/list",
            "resources/read",
            "resources/subscribe",
            "resources/unsubscribe",
            "completion/complete");
    List<String> keys =
        List.of(
            "name",
            "arguments",
            "uri",
            "cursor",
            "level",
            "ref",
            "argument",
            "context",
            "capabilities",
            "protocolVersion",
            "requestState",
            "inputResponses",
            "_meta");
    JsonNode values =
        json("{'all': [null, true, 7, '', 'Glob', 'error', '2024-11-05', [], [1], {}, {'pattern': 1}, {'a': {}}, {'type': 'ref/prompt', 'name': 'x'},"
                + " {'type': 'ref/resource', 'uri': ':'}, {'progressToken': []}, {'arguments': 1}]}")
            .path("all");
    Random random = new Random(1);
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}")) {
      for (int i = 0; i < 1_000; i++) {
        ObjectNode params = Json.object();
        keys.stream()
            .filter(key -> random.nextInt(3) == 0)
            .forEach(key -> params.set(key, values.get(random.nextInt(values.size()))));
        if (random.nextBoolean()) {
          Peer.modern(params.without("_meta"), "{}");
        }
        String method = methods.get(random.nextInt(methods.size()));
        assertThat(peer.request(method, params).toString())
            .as("%s %s", method, params)
            .doesNotContain("\"internal\"");
      }
      assertThat(peer.unclaimed()).isEmpty();
    }
  }

  @Test
  void commandOutputIsProgressAndACancelEndsTheCommand() throws Exception {
    try (Peer peer = new Peer(scratch, Peer.Era.MODERN, "{}", "--yes")) {
      ObjectNode call =
          Peer.tool("Bash", "{'command': 'echo $$; sleep 100'}")
              .set("_meta", json("{'progressToken': 'p'}"));
      int id = peer.send("tools/call", call);
      long pid =
          Long.parseLong(
              peer.heard("notifications/progress").at("/params/message").asText().strip());
      ProcessHandle shell = ProcessHandle.of(pid).orElseThrow();
      peer.write(
          "{'jsonrpc': '2.0', 'method': 'notifications/cancelled', 'params': {'requestId': "
              + id
              + "}}");
      shell.onExit().get();
      assertThat(peer.toolNames()).contains("Bash");
      assertThat(peer.unclaimed()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(Peer.Era.class)
  void anIdleServerAnnouncesChangedSettings(Peer.Era era) throws Exception {
    try (Peer peer = new Peer(scratch, era, "{}")) {
      peer.listen("{'toolsListChanged': true}");
      assertThat(peer.toolNames()).contains("Bash");
      Path draft = scratch.write("draft", "{\"permissions\": {\"deny\": [\"Bash\"]}}");
      Files.move(draft, Files.createDirectories(scratch.toolhostHome()).resolve("settings.json"));
      peer.heard("notifications/tools/list_changed");
      assertThat(peer.toolNames()).doesNotContain("Bash");
    }
  }

  @Test
  void lazyListIsSmallAndRulesJudgeTheInnerCall() throws Exception {
    scratch.write("a.txt", "open");
    scratch.write("b.txt", "shut");
    try (Peer peer =
        new Peer(
            scratch,
            Peer.Era.LEGACY,
            "{}",
            "--lazy",
            "--deny",
            "Read(b.txt)",
            "--deny",
            "Bash",
            "--allow",
            "CallTool")) {
      assertThat(peer.toolNames()).containsExactly("ToolSearch", "CallTool");
      assertThat(Json.bytes(peer.request("tools/list", Json.object())).length).isLessThan(2_000);
      assertThat(
              peer.call("ToolSearch", "{'query': 'read'}")
                  .at("/result/structuredContent/tools/0/name")
                  .asText())
          .isEqualTo("Read");
      assertThat(text(peer.call("ToolSearch", "{}")))
          .contains("\"Grep\"")
          .doesNotContain("\"Bash\"");
      assertThat(
              text(peer.call("CallTool", "{'name': 'Read', 'arguments': {'file_path': 'a.txt'}}")))
          .contains("open");
      assertThat(
              text(peer.call("CallTool", "{'name': 'Read', 'arguments': {'file_path': 'b.txt'}}")))
          .contains("Read was denied");
      assertThat(
              text(
                  peer.call(
                      "CallTool",
                      "{'name': 'Write', 'arguments': {'file_path': 'c', 'content': ''}}")))
          .contains("needs approval");
      assertThat(text(peer.call("CallTool", "{'name': 'Read', 'file_path': 'a.txt'}")))
          .contains("in \"arguments\"");
    }
  }

  @Test
  void aToolhostWithOtherSettingsIsAnOrdinaryServer() throws Exception {
    Path other = Files.createDirectories(scratch.project().resolveSibling("other"));
    listToolhostAs("other", "--project", other.toString());
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}")) {
      assertThat(peer.toolNames()).contains("mcp__other__Read");
    }
  }

  private void listToolhostAs(String name, String... flags) throws IOException {
    List<String> command = new ArrayList<>(scratch.process("serve").command());
    command.addAll(List.of(flags));
    scratch.write(".mcp.json", Json.text(Upstream.entry(name, command)));
    scratch.run("trust");
  }

  @Test
  void aProjectThatListsToolhostDoesNotLoop() throws Exception {
    listToolhostAs("self");
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}")) {
      String list = Json.text(peer.request("tools/list", Json.object()));
      assertThat(list).contains("\"Read\"", "toolhost itself").doesNotContain("mcp__self");
    }
  }

  @Test
  void recognisesItselfThoughItsOwnSettingsAreNotInherited() throws Exception {
    List<String> command = new ArrayList<>(scratch.process("serve").command());
    Path file = scratch.write("agent.json", Json.text(Upstream.entry("self", command)));
    scratch.environment().put("TOOLHOST_HOME", scratch.toolhostHome() + "-other");
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}", "--settings", file.toString())) {
      assertThat(peer.request("tools/list", Json.object()).toString())
          .contains("toolhost itself")
          .doesNotContain("mcp__self");
    }
  }
}
