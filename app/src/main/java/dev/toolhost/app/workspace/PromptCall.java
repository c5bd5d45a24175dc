package dev.toolhost.app.workspace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Getting a prompt, as a tool, so that it passes the pipeline. The structured result is MCP's
 * {@code prompts/get} result, and the content is the same for reading.
 */
public record PromptCall(PromptSource.Prompt prompt) implements Tool<JsonNode, ObjectNode> {
  @Override
  public String name() {
    return Prompts.nameOf(prompt);
  }

  @Override
  public String description() {
    return prompt.definition().path("description").asText();
  }

  @Override
  public Class<JsonNode> inputType() {
    return JsonNode.class;
  }

  @Override
  public JsonNode parameters() {
    ObjectNode schema = Json.object().put("type", "object").put("additionalProperties", false);
    ObjectNode properties = schema.putObject("properties");
    for (JsonNode argument : prompt.definition().path("arguments")) {
      String name = argument.path("name").asText();
      properties
          .putObject(name)
          .put("type", "string")
          .put("description", argument.path("description").asText());
      if (argument.path("required").asBoolean()) {
        schema.withArrayProperty("required").add(name);
      }
    }
    return schema;
  }

  @Override
  public Permission checkPermissions(JsonNode input) {
    return Permission.ALLOW;
  }

  @Override
  public List<Access> accesses(JsonNode input, ToolContext context) {
    return List.of();
  }

  @Override
  public Optional<McpOrigin> origin() {
    return prompt.origin();
  }

  @Override
  public ObjectNode execute(JsonNode input, ToolContext context)
      throws ToolException, InterruptedException {
    Map<String, String> arguments = new LinkedHashMap<>();
    input
        .properties()
        .forEach(argument -> arguments.put(argument.getKey(), argument.getValue().asText()));
    return prompt.get(arguments, context);
  }

  @Override
  public ToolResult present(ObjectNode output) {
    List<Content> content = new ArrayList<>();
    for (JsonNode message : output.path("messages")) {
      content.add(Content.text("[" + message.path("role").asText() + "]"));
      if (message.path("content") instanceof ObjectNode block) {
        content.add(new Content(block));
      }
    }
    return ToolResult.ofContent(content).withStructured(output);
  }
}
