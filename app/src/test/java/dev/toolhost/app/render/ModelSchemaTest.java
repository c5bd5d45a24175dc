package dev.toolhost.app.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelSchemaTest {
  @Test
  void aPlainSchemaGainsOnlyWhatIsMissing() throws IOException {
    String plain = "{'type':'object','properties':{'a':{'anyOf':[{'type':'null'}]}}}";
    assertThat(ModelSchema.of(json(plain))).isEqualTo(json(plain));
    assertThat(ModelSchema.of(json("{}"))).isEqualTo(json("{'type':'object','properties':{}}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"allOf", "anyOf", "oneOf", "not", "enum", "const"})
  void whatIsRefusedAtTheRootMovesBelowIt(String keyword) throws IOException {
    JsonNode given = json("{'required':['a'],'" + keyword + "':[{'required':['b']}]}");
    JsonNode schema = ModelSchema.of(given);
    assertThat(schema.has(keyword)).isFalse();
    assertThat(schema.at("/$defs/inputConstraints/" + keyword)).isEqualTo(given.get(keyword));
    assertThat(schema.get("required")).isEqualTo(json("['a']"));
  }

  @Test
  void aUnionKeepsItsParametersAndReferences() throws IOException {
    String union =
        """
        {'description': 'A place.', '$defs': {'Tags': {'type': 'array'}}, 'oneOf': [
          {'properties': {'id': {'type': 'integer', 'description': 'Which.'}}},
          {'properties': {'id': {'type': 'string'}, 'tags': {'$ref': '#/$defs/Tags'},
                          'parent': {'$ref': '#/oneOf/0/properties/id'}}}]}
        """;
    JsonNode given = json(union);
    JsonNode schema = ModelSchema.of(given);

    assertThat(schema.get("properties"))
        .isEqualTo(
            json(
                """
                {'id': {'type': ['integer', 'string'], 'description': 'Which.'},
                 'tags': {'type': 'array', 'items': {}},
                 'parent': {'type': 'integer', 'description': 'Which.'}}
                """));
    assertThat(schema.get("description").asText())
        .isEqualTo("A place. The input must also match #/$defs/inputConstraints.");
    assertThat(schema.findValuesAsText("$ref"))
        .map(reference -> schema.at(reference.substring(1)).path("type").asText())
        .containsExactly("array", "integer");
    assertThat(given).as("the tool's own schema").isEqualTo(json(union));
  }

  private static JsonNode json(String text) throws IOException {
    return Json.parse(text.replace('\'', '"'));
  }
}
