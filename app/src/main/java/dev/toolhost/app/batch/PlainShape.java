package dev.toolhost.app.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.render.Envelope;
import dev.toolhost.runtime.call.Outcome;
import java.util.Map;
import java.util.Set;

/** toolhost's own: {@code tool}, {@code input} and {@code id} in, and the envelope out. */
final class PlainShape implements Shape {
  private static final Set<String> KEYS = Set.of("tool", "input", "id");

  @Override
  public Request request(JsonNode call) {
    if (!call.path("tool").isTextual()) {
      boolean fromModel = call.has("type") || call.has("role");
      return Request.faulty(
          call,
          "A call looks like {\"tool\": \"Read\", \"input\": {\"file_path\": \"a.txt\"}, \"id\": 1}."
              + (fromModel
                  ? " For a model's tool calls, add --format anthropic or --format openai."
                  : ""));
    }
    String tool = call.path("tool").asText();
    for (Map.Entry<String, JsonNode> field : call.properties()) {
      if (!KEYS.contains(field.getKey())) {
        return new Request(
            call,
            tool,
            call,
            Options.usage(
                "A call has only the keys tool, input and id; not \""
                    + field.getKey()
                    + "\". The tool's parameters go in input."));
      }
    }
    return new Request(call, tool, call.path("input"), null);
  }

  @Override
  public ObjectNode answer(Request request, Outcome outcome) {
    ObjectNode envelope = Envelope.of(outcome);
    JsonNode id = request.json().get("id");
    return id == null ? envelope : Json.object().<ObjectNode>set("id", id).setAll(envelope);
  }
}
