package dev.toolhost.app.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.mcp.protocol.ToolJson;

/** The shapes in which model APIs take a tool's definition. */
public enum DefinitionFormat {
  MCP,
  ANTHROPIC,
  OPENAI;

  public ObjectNode define(Tool<?, ?> tool) {
    ObjectNode named =
        Json.object().put("name", tool.name()).put("description", tool.description());
    return switch (this) {
      case MCP -> ToolJson.definition(tool);
      case ANTHROPIC -> named.set("input_schema", objectSchema(tool));
      case OPENAI ->
          Json.object()
              .put("type", "function")
              .set("function", named.set("parameters", objectSchema(tool)));
    };
  }

  /** Model APIs refuse a schema without these two keys, which MCP servers often leave out. */
  private static ObjectNode objectSchema(Tool<?, ?> tool) {
    ObjectNode schema = Json.object();
    if (tool.parameters() instanceof ObjectNode given) {
      schema.setAll(given);
    }
    schema.putIfAbsent("type", schema.textNode("object"));
    schema.putIfAbsent("properties", Json.object());
    return schema;
  }
}
