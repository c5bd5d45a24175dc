package dev.toolhost.mcp.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tools and their results in MCP's JSON. Nodes are shared, not copied, and no field is lost. */
public final class ToolJson {
  private static final Set<String> DEFINITION_FIELDS = Set.of("name", "description", "inputSchema");
  private static final Set<String> RESULT_FIELDS =
      Set.of("content", "structuredContent", "isError", "resultType");

  private ToolJson() {}

  /** An entry of {@code tools/list}. */
  public static ObjectNode definition(Tool<?, ?> tool) {
    ObjectNode json = Json.object().put("name", tool.name()).put("description", tool.description());
    json.set("inputSchema", tool.parameters());
    return json.setAll(without(tool.metadata(), DEFINITION_FIELDS));
  }

  /** What {@link Tool#metadata} holds of such an entry. */
  public static ObjectNode metadata(JsonNode definition) {
    return without(definition, DEFINITION_FIELDS);
  }

  /** A {@code tools/call} result, without {@code resultType}. Its {@code _meta} may be added to. */
  public static ObjectNode toJson(ToolResult result) {
    ObjectNode json = Json.object();
    ArrayNode content = json.putArray("content");
    for (Content block : result.content()) {
      content.add(block.json());
    }
    if (result.structured() != null) {
      json.set("structuredContent", result.structured());
    }
    if (result.isError()) {
      json.put("isError", true);
    }
    if (result.extra() != null) {
      json.setAll(without(result.extra(), RESULT_FIELDS));
      if (json.has(Meta.FIELD)) {
        json.set(Meta.FIELD, without(json.path(Meta.FIELD), Set.of()));
      }
    }
    return json;
  }

  /** Reads a {@code tools/call} result. Content that is not a block is kept as text. */
  public static ToolResult fromJson(JsonNode json) {
    List<Content> content = new ArrayList<>();
    JsonNode blocks = json.path("content");
    if (blocks.isArray()) {
      for (JsonNode block : blocks) {
        content.add(block(block));
      }
    } else if (json.hasNonNull("content")) {
      content.add(block(blocks));
    }
    ObjectNode extra = without(json, RESULT_FIELDS);
    return new ToolResult(
        content,
        json.get("structuredContent"),
        json.path("isError").asBoolean(),
        null,
        extra.isEmpty() ? null : extra);
  }

  private static Content block(JsonNode json) {
    if (json instanceof ObjectNode object) {
      return new Content(object);
    }
    return Content.text(json.isTextual() ? json.asText() : Json.text(json));
  }

  private static ObjectNode without(JsonNode object, Set<String> keys) {
    ObjectNode rest = Json.object();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!keys.contains(field.getKey())) {
        rest.set(field.getKey(), field.getValue());
      }
    }
    return rest;
  }
}
