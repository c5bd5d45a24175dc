package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.call.ToolCall;
import java.util.Map;

/**
 * The lazy list's way to call any tool. It is only an envelope: the pipeline sees the inner call.
 */
final class CallTool {
  static final String NAME = "CallTool";

  private CallTool() {}

  static ObjectNode definition() {
    ObjectNode definition =
        Json.object()
            .put("name", NAME)
            .put(
                "description",
                "Calls a tool that ToolSearch found, with arguments that fit its inputSchema.");
    ObjectNode schema = definition.putObject("inputSchema").put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    properties.putObject("name").put("type", "string").put("description", "The tool's name.");
    properties.putObject("arguments").put("type", "object").put("additionalProperties", true);
    schema.put("additionalProperties", false).putArray("required").add("name");
    return definition.setAll(Hint.metadata(Hint.DESTRUCTIVE, Hint.OPEN_WORLD));
  }

  static ToolCall inner(ObjectNode envelope) throws ToolException {
    for (Map.Entry<String, JsonNode> field : envelope.properties()) {
      if (!field.getKey().equals("name") && !field.getKey().equals("arguments")) {
        throw ToolException.invalidInput(
            NAME
                + " takes \"name\" and \"arguments\", not \""
                + field.getKey()
                + "\". Put the tool's own input in \"arguments\".");
      }
    }
    return ToolCall.of(
        Refusals.requireText(envelope, "name"), Refusals.optionalObject(envelope, "arguments"));
  }
}
