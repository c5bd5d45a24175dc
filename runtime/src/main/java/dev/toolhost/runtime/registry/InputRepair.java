package dev.toolhost.runtime.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Undoes two habits of models, where the meaning is certain: JSON sent inside a string, and null
 * for a field that was meant to be left out. The caller's own tree is not changed.
 */
final class InputRepair {
  private InputRepair() {}

  static JsonNode apply(JsonNode value, SchemaView schema) {
    if (value.isTextual()) {
      Set<String> types = schema.types();
      if (types.isEmpty() || types.contains("string")) {
        return value;
      }
      Optional<JsonNode> decoded = schema.decode(value.asText());
      return decoded.isPresent() ? apply(decoded.get(), schema) : value;
    }
    if (value.isArray()) {
      SchemaView items = schema.items();
      ArrayNode repaired = Json.array();
      for (JsonNode item : value) {
        repaired.add(apply(item, items));
      }
      return repaired;
    }
    return value.isObject() ? applyToFields(value, schema) : value;
  }

  private static JsonNode applyToFields(JsonNode object, SchemaView schema) {
    ObjectNode repaired = Json.object();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      SchemaView property = schema.property(field.getKey());
      JsonNode value = field.getValue();
      boolean leftOut =
          value.isNull()
              && !property.types().isEmpty()
              && !property.accepts(value)
              && !schema.required().contains(field.getKey());
      if (!leftOut) {
        repaired.set(field.getKey(), apply(value, property));
      }
    }
    return repaired;
  }
}
