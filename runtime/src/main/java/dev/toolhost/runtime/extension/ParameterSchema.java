package dev.toolhost.runtime.extension;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads a YAML tool's {@code parameters}: a JSON Schema, or just that schema's properties. */
final class ParameterSchema {
  private static final List<String> TYPES =
      List.of("string", "integer", "number", "boolean", "array", "object", "null");

  private ParameterSchema() {}

  static ObjectNode read(Declaration tool) throws ToolException {
    ObjectNode written = tool.mapping("parameters").json().deepCopy();
    boolean isWhole =
        written.path("type").asText().equals("object")
            || (written.path("properties").isObject()
                && !written.path("properties").path("type").isTextual());
    Declaration schema =
        new Declaration(tool.file(), isWhole ? written : Json.object().set("properties", written));
    ObjectNode properties = Json.object();
    Set<String> required = new LinkedHashSet<>(schema.texts("required"));
    for (Map.Entry<String, JsonNode> entry : schema.mapping("properties").json().properties()) {
      JsonNode given = entry.getValue();
      Declaration property =
          Declaration.of(
              tool.file(),
              given.isTextual() ? Json.object().set("type", given) : given.deepCopy(),
              "The parameter " + entry.getKey());
      if (!TYPES.containsAll(property.texts("type"))) {
        throw Declaration.fault(
            "The type of the parameter "
                + entry.getKey()
                + " must be one of "
                + String.join(", ", TYPES)
                + ".");
      }
      typeDefault(entry.getKey(), property);
      // A list here is the required keys of a nested object.
      if (!given.path("required").isArray()) {
        if (property.flag("required")) {
          required.add(entry.getKey());
        }
        property.json().remove("required");
      }
      properties.set(entry.getKey(), property.json());
    }
    ObjectNode result = Json.object().put("type", "object");
    result.set("properties", properties);
    for (String name : required) {
      if (!properties.has(name)) {
        throw Declaration.fault("\"" + name + "\" is required, and is not a parameter.");
      }
      result.withArrayProperty("required").add(name);
    }
    schema.json().remove(List.of("type", "properties", "required"));
    return result.put("additionalProperties", false).setAll(schema.json());
  }

  /** A default reaches the program without passing validation, so its type is settled here. */
  private static void typeDefault(String name, Declaration property) throws ToolException {
    JsonNode value = property.json().path("default");
    List<String> types = property.texts("type");
    if (!property.has("default") || types.isEmpty()) {
      return;
    }
    if (value.isBoolean() && types.contains("boolean")) {
      property.json().put("default", value.booleanValue());
    } else if (value.canConvertToExactIntegral() && types.contains("integer")) {
      property.json().put("default", value.bigIntegerValue());
    } else if (!types.contains(value.getNodeType().name().toLowerCase(Locale.ROOT))) {
      if (!types.contains("string") || value.isContainerNode()) {
        throw Declaration.fault(
            "The default of the parameter "
                + name
                + " must be of type "
                + String.join(" or ", types)
                + "; not "
                + Json.text(value)
                + ".");
      }
      property.json().put("default", value.asText());
    }
  }
}
