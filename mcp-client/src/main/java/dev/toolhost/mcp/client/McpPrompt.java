package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A server's prompt. */
final class McpPrompt implements PromptSource.Prompt {
  private final Member member;
  private final McpOrigin origin;
  private final ObjectNode definition;

  McpPrompt(Member member, String name, McpOrigin origin, ObjectNode definition) {
    this.member = member;
    this.origin = origin;
    this.definition = definition.deepCopy().put("name", name);
  }

  @Override
  public ObjectNode definition() {
    return definition;
  }

  @Override
  public Optional<McpOrigin> origin() {
    return Optional.of(origin);
  }

  @Override
  public ObjectNode get(Map<String, String> arguments, ToolContext context)
      throws ToolException, InterruptedException {
    List<String> missing = new ArrayList<>();
    for (JsonNode argument : definition.path("arguments")) {
      String name = argument.path("name").asText();
      if (argument.path("required").asBoolean() && !arguments.containsKey(name)) {
        missing.add(name);
      }
    }
    if (!missing.isEmpty()) {
      throw ToolException.invalidInput(
          definition.path("name").asText()
              + " needs a value for: "
              + String.join(", ", missing)
              + ".");
    }
    ObjectNode params = Json.object().put("name", origin.name());
    arguments.forEach(params.putObject("arguments")::put);
    return new Call(member.server(), context.caller()).run("prompts/get", params, Map.of());
  }

  @Override
  public List<String> complete(String argument, String prefix, Map<String, String> known)
      throws ToolException, InterruptedException {
    return member.complete(
        Json.object().put("type", "ref/prompt").put("name", origin.name()),
        argument,
        prefix,
        known);
  }
}
