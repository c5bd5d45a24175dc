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
 * Keeps a result acceptable after its structured content went to a spill file. Clients reject a
 * success that does not fit the tool's output schema, and a shortened copy would pass for the
 * whole.
 */
final class SpilledStructure {
  private static final Set<String> HARMLESS = Set.of("type", "title", "description", "$schema");
  private static final Set<String> SHAPE = Set.of("properties", "required", "additionalProperties");

  private SpilledStructure() {}

  /** Uses the preview, which states its own cut, if the schema has a place for it. */
  static ToolResult replace(ToolResult preview, JsonNode schema) {
    String field = schema.path("required").path(0).asText();
    if (schema.path("required").size() == 1
        && isPlain(schema, "object", SHAPE)
        && isPlain(schema.path("properties").path(field), "string", Set.of())) {
      return preview.withStructured(Json.object().put(field, preview.text()));
    }
    List<Content> content = new ArrayList<>(preview.content());
    content.add(
        0,
        Content.text(
            "The call succeeded; do not repeat it. Its result is too large to return in structured form,"
                + " and is flagged as an error for that reason alone."));
    return preview.withContent(content).asError();
  }

  private static boolean isPlain(JsonNode schema, String type, Set<String> keywords) {
    return schema.path("type").asText().equals(type)
        && schema.properties().stream()
            .map(Map.Entry::getKey)
            .allMatch(key -> HARMLESS.contains(key) || keywords.contains(key));
  }
}
