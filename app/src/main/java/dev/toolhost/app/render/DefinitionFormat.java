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
      case ANTHROPIC -> named.set("input_schema", ModelSchema.of(tool.parameters()));
      case OPENAI ->
          Json.object()
              .put("type", "function")
              .set("function", named.set("parameters", ModelSchema.of(tool.parameters())));
    };
  }
}
