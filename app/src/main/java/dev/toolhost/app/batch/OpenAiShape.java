package dev.toolhost.app.batch;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.render.ResultText;
import dev.toolhost.runtime.call.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chat Completions, where a tool call gets a {@code tool} message, and Responses, where a {@code
 * function_call} gets a {@code function_call_output}.
 */
record OpenAiShape(ResultText texts) implements Shape {
  private static final String FUNCTION_CALL = "function_call";

  @Override
  public @Nullable Iterable<JsonNode> callsIn(JsonNode line) {
    if (line.path("role").asText().equals("assistant")) {
      return line.path("tool_calls");
    }
    if (!line.isArray()) {
      return null;
    }
    List<JsonNode> calls = new ArrayList<>();
    for (JsonNode item : line) {
      // A response's output also holds messages, reasoning and the API's own tools.
      if (List.of("function", "custom", FUNCTION_CALL)
          .contains(item.path("type").asText(FUNCTION_CALL))) {
        calls.add(item);
      }
    }
    return calls;
  }

  @Override
  public Request request(JsonNode call) {
    JsonNode function = isResponsesItem(call) ? call : call.path("function");
    if (!function.path("name").isTextual() || !id(call).isTextual()) {
      return Request.faulty(
          call,
          "Give an assistant message, one of its tool_calls with id and function, or a function_call item with call_id.");
    }
    String tool = function.path("name").asText();
    JsonNode arguments = function.path("arguments");
    try {
      return new Request(
          call, tool, arguments.isTextual() ? Json.parse(arguments.asText()) : arguments, null);
    } catch (JsonProcessingException e) {
      return new Request(
          call,
          tool,
          call,
          ToolException.invalidInput("The arguments are not JSON: " + e.getOriginalMessage()));
    }
  }

  @Override
  public ObjectNode answer(Request request, Outcome outcome) {
    // These shapes have no field that marks a failure.
    String text =
        (outcome.ok() ? "" : "Error: ")
            + texts.of(new Outcome(outcome.tool(), outcome.forModel(), null, outcome.duration()));
    String id = id(request.json()).asText("");
    return isResponsesItem(request.json())
        ? Json.object().put("type", "function_call_output").put("call_id", id).put("output", text)
        : Json.object().put("role", "tool").put("tool_call_id", id).put("content", text);
  }

  private static boolean isResponsesItem(JsonNode call) {
    return call.path("type").asText().equals(FUNCTION_CALL);
  }

  private static JsonNode id(JsonNode call) {
    return call.path(isResponsesItem(call) ? "call_id" : "id");
  }
}
