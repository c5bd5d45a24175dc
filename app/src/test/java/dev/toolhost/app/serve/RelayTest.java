package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static dev.toolhost.app.serve.Peer.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.protocol.Meta;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class RelayTest {
  private static final String IMAGE = "{'type': 'image', 'data': 'AA==', 'mimeType': 'image/png'}";

  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    scratch.userSettings(Upstream.settings("{'allow': ['mcp__up']}"));
  }

  @ParameterizedTest
  @EnumSource(Peer.Era.class)
  void definitionsAndResultsPassWhole(Peer.Era era) throws Exception {
    try (Peer peer = new Peer(scratch, era, "{}")) {
      assertThat(peer.request("tools/list", Json.object()).at("/result/tools"))
          .contains(
              json(
                  "{'name': 'mcp__up__mirror', 'description': '', 'annotations': {'readOnlyHint': true},"
                      + " 'inputSchema': {'anyOf': [{'type': 'object'}], 'type': 'object'}}"));
      for (String result :
          List.of(
              "{'content': [{'type': 'text', 'text': '雪'}], 'structuredContent': {'n': 12345678901234567890.10}}",
              "{'content': [], 'structuredContent': {'n': 1}, 'future': true}",
              "{'content': [" + IMAGE + "], 'structuredContent': {'n': 1}}",
              "{'content': [{'type': 'text', 'text': 'no'}], 'structuredContent': {'n': 1}, 'isError': true}")) {
        ObjectNode relayed = (ObjectNode) peer.call("mcp__up__mirror", result).path("result");
        assertThat(relayed.remove(List.of("_meta", "resultType"))).isEqualTo(json(result));
      }
      JsonNode list = peer.call("mcp__up__mirror", "{'content': [], 'structuredContent': [1]}");
      assertThat(
              era == Peer.Era.MODERN ? list.at("/result/structuredContent").toString() : text(list))
          .isEqualTo("[1]");

      assertThat(
              peer.request("resources/list", Json.object()).at("/result/resources/0/uri").asText())
          .isEqualTo("up://note");
      assertThat(
              peer.request("resources/read", json("{'uri': 'up://note'}"))
                  .at("/result/contents/0/text")
                  .asText())
          .hasSize(60_000);
      assertThat(
              peer.request("prompts/get", Peer.tool("mcp__up__greet", "{'who': 'x'}"))
                  .at("/result/messages/0/content/text")
                  .asText())
          .isEqualTo("Hello");
      assertThat(
              peer.request("prompts/get", Peer.tool("mcp__up__greet", "{}"))
                  .at("/error/code")
                  .asInt())
          .isEqualTo(RpcError.INVALID_PARAMS);
      ObjectNode completion =
          json(
              "{'ref': {'type': 'ref/prompt', 'name': 'mcp__up__greet'}, 'argument': {'name': 'who', 'value': ''}}");
      assertThat(
              peer.request("completion/complete", completion)
                  .at("/result/completion/values/0")
                  .asText())
          .isEqualTo("Ada");

      peer.call(
          "mcp__up__mirror",
          "{'content': [{'type': 'resource_link', 'uri': 'up://unlisted', 'name': 'x'}]}");
      assertThat(
              peer.request("resources/read", json("{'uri': 'up://unlisted'}"))
                  .at("/result/contents/0/uri")
                  .asText())
          .isEqualTo("up://unlisted");
    }
  }

  @ParameterizedTest
  @EnumSource(Peer.Era.class)
  void questionsProgressLogsCancelsAndChangesPass(Peer.Era era) throws Exception {
    try (Peer peer = new Peer(scratch, era, "{'elicitation': {}}")) {
      JsonNode answered =
          peer.callAndAnswer(
              Peer.tool("mcp__up__ask", "{}"),
              "{'action': 'accept', 'content': {'who': 'Ada'}}",
              form -> assertThat(form.path("message").asText()).isEqualTo("Who?"));
      assertThat(text(answered)).contains("Ada");

      ObjectNode hang = Peer.tool("mcp__up__hang", "{}");
      hang.putObject(Meta.FIELD).put(Meta.PROGRESS_TOKEN, "mine").put(Meta.LOG_LEVEL, "info");
      int id = peer.send("tools/call", hang);
      assertThat(peer.heard("notifications/message").at("/params/data").asText()).isEqualTo("loud");
      assertThat(peer.heard("notifications/progress").at("/params/progressToken").asText())
          .isEqualTo("mine");
      peer.write(
          "{'jsonrpc': '2.0', 'method': 'notifications/cancelled', 'params': {'requestId': "
              + id
              + "}}");
      String history;
      do {
        history = text(peer.call("mcp__up__history", "{}"));
      } while (!history.contains("notifications/cancelled"));
      assertThat(history).containsOnlyOnce("ask");

      peer.listen("{'toolsListChanged': true, 'resourceSubscriptions': ['up://note']}");
      peer.call("mcp__up__grow", "{}");
      assertThat(peer.heard("notifications/resources/updated").at("/params/uri").asText())
          .isEqualTo("up://note");
      do {
        peer.heard("notifications/tools/list_changed");
      } while (!peer.toolNames().contains("mcp__up__grown"));
    }
  }

  @Test
  void aDeniedServerOffersNothingOnTheCommandLine() {
    assertThat(scratch.run("resources", "list").out()).contains("up://note");
    assertThat(scratch.run("resources", "list", "--deny", "mcp__up").out()).isEmpty();
    assertThat(scratch.run("resources", "list", "--server", "up", "--deny", "mcp__up").exitCode())
        .isEqualTo(3);
    assertThat(scratch.run("resources", "watch", "up://note", "--deny", "mcp__up").exitCode())
        .isEqualTo(3);
  }

  @Test
  void aDeniedServerIsNotWatchedThroughAnExtensionWithItsUri() throws Exception {
    scratch.write(
        scratch.toolhostHome() + "/resources/note.yaml", "{uri: 'up://note', text: mine}");
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}", "--deny", "mcp__up")) {
      assertThat(
              peer.request("resources/subscribe", json("{'uri': 'up://note'}"))
                  .at("/error/message")
                  .asText())
          .startsWith("Nothing reports changes");
    }
  }

  @Test
  void aMissingFileIsAnUnknownResource() throws Exception {
    scratch.write(
        scratch.toolhostHome() + "/resources/log.yaml",
        "{uri: 'log:///{name}', file: '{{name}}.log'}");
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}")) {
      assertThat(
              peer.request("resources/read", json("{'uri': 'log:///none'}"))
                  .at("/error/code")
                  .asInt())
          .isEqualTo(-32002);
    }
  }

  @Test
  void aDeniedServerOffersNothing() throws Exception {
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}", "--deny", "mcp__up")) {
      assertThat(peer.toolNames()).noneMatch(name -> name.startsWith("mcp__up"));
      assertThat(peer.request("resources/list", Json.object()).at("/result/resources")).isEmpty();
      assertThat(text(peer.call("ListMcpResources", "{}"))).startsWith("No resources.");
      ObjectNode completion =
          json(
              "{'ref': {'type': 'ref/prompt', 'name': 'mcp__up__greet'}, 'argument': {'name': 'who'}}");
      assertThat(
              peer.request("completion/complete", completion)
                  .at("/result/completion/values")
                  .toString())
          .isEqualTo("[]");
      for (String method : List.of("resources/read", "resources/subscribe")) {
        assertThat(
                peer.request(method, json("{'uri': 'up://note'}")).at("/error/data/kind").asText())
            .isEqualTo("denied");
      }
      assertThat(
              peer.request("prompts/get", Peer.tool("mcp__up__greet", "{'who': 'x'}"))
                  .at("/error/data/kind")
                  .asText())
          .isEqualTo("denied");
    }
  }
}
