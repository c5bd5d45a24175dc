package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Spill;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolResult;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.mcp.protocol.ToolJson;
import dev.toolhost.runtime.call.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Definitions and results in the shapes that a client's revision accepts. */
final class Presentation {
  private Presentation() {}

  static ObjectNode definition(Tool<?, ?> tool, Terms terms) {
    ObjectNode definition = ToolJson.definition(tool);
    if (!promisesStructure(tool, terms)) {
      definition.remove("outputSchema");
    }
    // Clients reject the whole list for one schema that does not fit their revision.
    for (String key :
        terms.isModern() ? List.of("inputSchema") : List.of("inputSchema", "outputSchema")) {
      if (definition.path(key) instanceof ObjectNode schema) {
        ObjectNode copy = Json.object().<ObjectNode>setAll(schema).put("type", "object");
        definition.set(key, terms.isModern() ? copy : withPlainFields(copy));
      }
    }
    return definition;
  }

  /** A legacy revision takes only an object of objects as properties, and a list as required. */
  private static ObjectNode withPlainFields(ObjectNode schema) {
    if (!schema.path("required").isArray()) {
      schema.remove("required");
    }
    JsonNode given = schema.path("properties");
    if (!given.isObject()) {
      return schema.without("properties");
    }
    ObjectNode properties = schema.putObject("properties");
    for (Map.Entry<String, JsonNode> property : given.properties()) {
      JsonNode value = property.getValue();
      if (value.isObject()) {
        properties.set(property.getKey(), value);
      } else if (value.asBoolean(true)) {
        properties.putObject(property.getKey());
      } else {
        properties.putObject(property.getKey()).putObject("not");
      }
    }
    return schema;
  }

  private static boolean promisesStructure(Tool<?, ?> tool, Terms terms) {
    JsonNode schema = tool.metadata().path("outputSchema");
    return terms.isModern() ? schema.isObject() : isForObjects(schema);
  }

  private static boolean isForObjects(JsonNode schema) {
    return schema.path("type").asText().equals("object");
  }

  /**
   * A {@code tools/call} result.
   *
   * @param listed the tool, if the client has seen its definition in our list
   */
  static ObjectNode result(Outcome outcome, @Nullable Tool<?, ?> listed, Terms terms) {
    ToolResult result = outcome.forModel();
    Spill spill = result.spill();
    if (result.structured() == null
        && !result.isError()
        && listed != null
        && promisesStructure(listed, terms)) {
      result = MissingStructure.replace(result, listed.metadata().path("outputSchema"));
    }
    ObjectNode json =
        ToolJson.toJson(terms.isModern() ? result : forLegacy(result, terms.revision()));
    if (spill != null) {
      json.withObjectProperty(Meta.FIELD)
          .putObject("dev.toolhost/spill")
          .put("path", spill.path().toString())
          .put("chars", spill.chars());
    }
    Outcome.Failure error = outcome.error();
    if (error != null) {
      json.withObjectProperty(Meta.FIELD)
          .putObject("dev.toolhost/error")
          .put("kind", error.kind().key());
    }
    return json;
  }

  /** A hook may have put text in the resource's place. */
  static ObjectNode contents(String uri, ToolResult result) {
    ArrayNode contents = Json.array();
    for (Content block : result.content()) {
      if (block.type().equals("resource")) {
        contents.add(block.json().path("resource"));
      }
    }
    if (contents.isEmpty()) {
      contents.addObject().put("uri", uri).put("text", result.text());
    }
    return Json.object().set("contents", contents);
  }

  /** A {@code prompts/get} result. A hook may have put text in the prompt's place. */
  static ObjectNode prompt(ToolResult result, Terms terms) {
    if (!(result.structured() instanceof ObjectNode filled)) {
      ObjectNode replaced = Json.object();
      replaced
          .putArray("messages")
          .addObject()
          .put("role", "user")
          .set("content", Content.text(result.text()).json());
      return replaced;
    }
    ObjectNode prompt = filled.deepCopy().without("resultType");
    for (JsonNode item : prompt.path("messages")) {
      if (item instanceof ObjectNode message
          && message.path("content") instanceof ObjectNode block) {
        message.set("content", forLegacy(new Content(block), terms.revision()).json());
      }
    }
    return prompt;
  }

  /** What an older revision has no place for goes in a block that it has. */
  private static ToolResult forLegacy(ToolResult result, Revision revision) {
    JsonNode structured = result.structured();
    boolean isCurrent = revision.isAtLeast(Revision.V2025_06_18);
    if (isCurrent && (structured == null || structured.isObject())) {
      return result;
    }
    List<Content> content = new ArrayList<>();
    for (Content block : result.content()) {
      content.add(forLegacy(block, revision));
    }
    if (structured == null) {
      return result.withContent(content);
    }
    String json = Json.text(structured);
    if (structured.isObject() ? result.text().isEmpty() : !result.text().equals(json)) {
      content.add(Content.text(json));
    }
    return result.withContent(content).withStructured(structured.isObject() ? structured : null);
  }

  private static Content forLegacy(Content block, Revision revision) {
    if (block.type().equals("resource_link") && !revision.isAtLeast(Revision.V2025_06_18)) {
      return Content.text(Json.text(block.json()));
    }
    if (block.type().equals("audio") && !revision.isAtLeast(Revision.V2025_03_26)) {
      ObjectNode embedded = Json.object().put("type", "resource");
      embedded
          .putObject("resource")
          .put("uri", "toolhost:audio")
          .put("mimeType", block.json().path("mimeType").asText())
          .set("blob", block.json().path("data"));
      return new Content(embedded);
    }
    return block;
  }
}
