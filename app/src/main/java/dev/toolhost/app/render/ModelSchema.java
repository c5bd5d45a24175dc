package dev.toolhost.app.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.registry.SchemaView;
import java.util.List;
import java.util.Set;

/**
 * A tool's schema as model APIs take it. They refuse a whole request over one schema that is not a
 * plain object at its root. Calls are still checked against the tool's own schema.
 */
final class ModelSchema {
  /** Anthropic refuses the first three, and OpenAI all six. */
  private static final List<String> REFUSED_AT_ROOT =
      List.of("allOf", "anyOf", "oneOf", "not", "enum", "const");

  private static final String MOVED_NAME = "inputConstraints";
  private static final String MOVED = "#/$defs/" + MOVED_NAME;

  private ModelSchema() {}

  static ObjectNode of(JsonNode parameters) {
    ObjectNode schema = parameters instanceof ObjectNode given ? given.deepCopy() : Json.object();
    schema.put("type", "object");
    ObjectNode properties = objectAt(schema, "properties");
    ObjectNode moved = Json.object().<ObjectNode>setAll(schema).retain(REFUSED_AT_ROOT);
    if (moved.isEmpty()) {
      return schema;
    }
    objectAt(schema.remove(REFUSED_AT_ROOT), "$defs").set(MOVED_NAME, moved);
    repoint(schema);
    String description = schema.path("description").asText();
    schema.put("description", (description + " The input must also match " + MOVED + ".").strip());
    SchemaView view = SchemaView.of(parameters);
    for (String name : view.propertyNames()) {
      properties.putIfAbsent(name, outline(view.property(name)));
    }
    return schema;
  }

  private static ObjectNode objectAt(ObjectNode parent, String key) {
    return parent.get(key) instanceof ObjectNode present ? present : parent.putObject(key);
  }

  /** A generator may write a repeated part as a reference to its place in an earlier branch. */
  private static void repoint(JsonNode node) {
    String reference = node.path("$ref").asText();
    for (String keyword : REFUSED_AT_ROOT) {
      if ((reference + "/").startsWith("#/" + keyword + "/")) {
        ((ObjectNode) node).put("$ref", MOVED + reference.substring(1));
      }
    }
    node.forEach(ModelSchema::repoint);
  }

  private static ObjectNode outline(SchemaView property) {
    ObjectNode outline = Json.object();
    Set<String> types = property.types();
    if (types.size() == 1) {
      outline.put("type", types.iterator().next());
    } else {
      types.forEach(type -> outline.withArrayProperty("type").add(type));
    }
    if (types.contains("array")) {
      // OpenAI refuses an array without this key.
      outline.putObject("items");
    }
    return property.description().isEmpty()
        ? outline
        : outline.put("description", property.description());
  }
}
