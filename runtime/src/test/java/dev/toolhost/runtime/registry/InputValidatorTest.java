package dev.toolhost.runtime.registry;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
  void aSchemaThatCannotBeAppliedLeavesItsToolUsable(String schema) throws IOException {
    assertThat(new InputValidator(Json.parse(schema)).faults(Json.object().put("a", "text")))
        .isEmpty();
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
    assertThat(new InputValidator(schema).faults(Json.parse("{\"box\": {\"w\": \"wide\"}}")))
        .containsExactlyInAnyOrder("name: is required", "box.w: string found, integer expected");
  }
}
