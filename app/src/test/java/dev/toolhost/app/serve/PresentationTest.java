package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolResult;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.runtime.call.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PresentationTest {
  private static final String LINK = "{'type': 'resource_link', 'uri': 'up://a', 'name': 'a'}";

  private record Declared(ObjectNode parameters, ObjectNode metadata)
      implements Tool<JsonNode, String> {
    @Override
    public String name() {
      return "Declared";
    }

    @Override
    public String description() {
      return "";
    }

    @Override
    public Class<JsonNode> inputType() {
      return JsonNode.class;
    }

    @Override
    public String execute(JsonNode input, ToolContext context) {
      throw new UnsupportedOperationException();
    }
  }

  private static Terms terms(Revision revision) {
    return new Terms(revision, "", Json.object(), null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'properties': {'a': true, 'b': false, 'c': {'type': 'null'}}, 'required': ['a'] | 'properties': {'a': {}, 'b': {'not': {}}, 'c': {'type': 'null'}}, 'required': ['a']",
        "'properties': [], 'required': null, 'title': 'x' | 'title': 'x'"
      })
  void aLegacyClientGetsSchemasThatItsRevisionTakes(String given, String plain) {
    ObjectNode schema = json("{'type': 'object', " + given + "}");
    Declared tool =
        new Declared(schema.deepCopy(), Json.object().set("outputSchema", schema.deepCopy()));
    for (String key : List.of("inputSchema", "outputSchema")) {
      assertThat(Presentation.definition(tool, terms(Revision.LATEST_LEGACY)).path(key))
          .isEqualTo(json("{'type': 'object', " + plain + "}"));
      assertThat(Presentation.definition(tool, terms(Revision.LATEST)).path(key)).isEqualTo(schema);
    }
  }

  @Test
  void textInPlaceOfPromisedStructureStillReachesTheClient() {
    Outcome replaced =
        new Outcome("Declared", ToolResult.ofText("[redacted]"), null, Duration.ZERO);
    Function<String, JsonNode> withBodyOf =
        type -> {
          ObjectNode promise =
              json(
                  "{'outputSchema': {'type': 'object', 'required': ['body'], 'properties': {'body': {'type': '"
                      + type
                      + "'}}}}");
          return Presentation.result(
              replaced, new Declared(Json.object(), promise), terms(Revision.LATEST));
        };
    assertThat(withBodyOf.apply("string").path("structuredContent"))
        .isEqualTo(json("{'body': '[redacted]'}"));
    assertThat(withBodyOf.apply("array").toString())
        .contains("The call succeeded", "[redacted]", "\"isError\":true");
  }

  @ParameterizedTest
  @CsvSource({
    "V2024_11_05, text, resource",
    "V2025_03_26, text, audio",
    "V2025_06_18, resource_link, audio"
  })
  void resultsAndPromptsHoldOnlyBlocksOfTheClientsRevision(
      Revision revision, String link, String audio) {
    ObjectNode prompt =
        json(
            "{'messages': [{'content': "
                + LINK
                + "}, {'content': {'type': 'audio', 'data': 'AA==', 'mimeType': 'audio/wav'}}]}");
    List<Content> blocks =
        prompt.findValues("content").stream()
            .map(block -> new Content((ObjectNode) block))
            .toList();
    Outcome outcome = new Outcome("Declared", ToolResult.ofContent(blocks), null, Duration.ZERO);
    assertThat(Presentation.result(outcome, null, terms(revision)).findValuesAsText("type"))
        .containsExactly(link, audio);
    assertThat(Presentation.prompt(ToolResult.of(prompt), terms(revision)).findValuesAsText("type"))
        .containsExactly(link, audio);
  }
}
