package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a result acceptable when its structured content has spilled, or a hook has replaced it with
 * text. Clients reject a success that does not fit the tool's output schema, and a shortened copy
 * would pass for the whole.
 */
final class MissingStructure {
  private static final Set<String> HARMLESS = Set.of("type", "title", "description", "$schema");
  private static final Set<String> SHAPE = Set.of("properties", "required", "additionalProperties");

  private MissingStructure() {}

  /** Uses the text, which states any cut, if the schema has a place for it. */
  static ToolResult replace(ToolResult result, JsonNode schema) {
    String field = schema.path("required").path(0).asText();
    if (schema.path("required").size() == 1
        && isPlain(schema, "object", SHAPE)
        && isPlain(schema.path("properties").path(field), "string", Set.of())) {
      return result.withStructured(Json.object().put(field, result.text()));
    }
    List<Content> content = new ArrayList<>(result.content());
    content.add(
        0,
        Content.text(
            "The call succeeded; do not repeat it. Its result "
                + (result.spill() == null ? "is not" : "is too large to return")
                + " in structured form, and is flagged as an error for that reason alone."));
    return result.withContent(content).asError();
  }

  private static boolean isPlain(JsonNode schema, String type, Set<String> keywords) {
    return schema.path("type").asText().equals(type)
        && schema.properties().stream()
            .map(Map.Entry::getKey)
            .allMatch(key -> HARMLESS.contains(key) || keywords.contains(key));
  }
}
