package dev.toolhost.runtime.registry;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputValidatorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"properties\": {\"a\": {\"$ref\": \"https://schemas.invalid/a.json\"}}}",
        "{\"$schema\": \"https://schemas.invalid/dialect\"}",
        "{\"properties\": {\"a\": {\"pattern\": \"(\"}}}",
        "{\"$ref\": \"#\"}"
      })
  void aSchemaThatCannotBeAppliedPassesOnlyWhatAServerWillCheck(String schema) throws IOException {
    JsonNode input = Json.object().put("a", "text");
    assertThat(InputValidator.ofServer(Json.parse(schema)).faults(input)).isEmpty();
    assertThat(InputValidator.of(Json.parse(schema)).faults(input))
        .singleElement()
        .asString()
        .contains("cannot be checked");
  }

  @ParameterizedTest
  @ValueSource(strings = {"!", "\n"})
  void noTextSlipsPastAPattern(String last) throws IOException {
    InputValidator validator = InputValidator.of(Json.parse("{\"pattern\": \"^([a-z]|-)+$\"}"));
    assertThat(validator.faults(TextNode.valueOf("a-b"))).isEmpty();
    assertThat(validator.faults(TextNode.valueOf("a-b" + last))).hasSize(1);
    assertThat(validator.faults(TextNode.valueOf("a-".repeat(100_000) + last))).hasSize(1);
  }

  @Test
  void followsTheDialectThatASchemaNames() throws IOException {
    JsonNode schema =
        Json.parse(
            """
            {"$schema": "http://json-schema.org/draft-07/schema#", "required": ["box", "name"],
             "properties": {"box": {"$ref": "#/definitions/box"}},
             "definitions": {"box": {"properties": {"w": {"type": "integer"}}}}}
            """);
    assertThat(InputValidator.of(schema).faults(Json.parse("{\"box\": {\"w\": \"wide\"}}")))
        .containsExactlyInAnyOrder("name: is required", "box.w: string found, integer expected");
  }
}
