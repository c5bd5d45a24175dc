package dev.toolhost.app.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolResult;
import dev.toolhost.app.render.ResultText;
import dev.toolhost.runtime.call.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Messages API: a {@code tool_use} block gets a {@code tool_result}, and a message a message.
 */
record AnthropicShape(ResultText texts) implements Shape {
  private static final String TOOL_USE = "tool_use";
  private static final Set<String> IMAGE_TYPES =
      Set.of("image/jpeg", "image/png", "image/gif", "image/webp");

  @Override
  public @Nullable Iterable<JsonNode> callsIn(JsonNode line) {
    if (!line.isArray()
        && !(line.path("role").asText().equals("assistant") && line.has("content"))) {
      return null;
    }
    List<JsonNode> calls = new ArrayList<>();
    for (JsonNode block : line.isArray() ? line : line.path("content")) {
      // Text, thinking and the API's own tools are not for us. A block with no type is a mistake.
      if (block.path("type").asText(TOOL_USE).equals(TOOL_USE)) {
        calls.add(block);
      }
    }
    return calls;
  }

  @Override
  public JsonNode gather(JsonNode line, ArrayNode answers) {
    return line.isArray() ? answers : Json.object().put("role", "user").set("content", answers);
  }

  @Override
  public Request request(JsonNode call) {
    return call.path("type").asText().equals(TOOL_USE)
            && call.path("id").isTextual()
            && call.path("name").isTextual()
        ? new Request(call, call.path("name").asText(), call.path("input"), null)
        : Request.faulty(
            call,
            "Give an assistant message, or a tool_use block with its type, id, name and input.");
  }

  @Override
  public ObjectNode answer(Request request, Outcome outcome) {
    ObjectNode answer =
        Json.object()
            .put("type", "tool_result")
            .put("tool_use_id", request.json().path("id").asText(""));
    ArrayNode content = answer.putArray("content");
    ToolResult result = outcome.forModel();
    List<Content> words = new ArrayList<>();
    for (Content block : result.content()) {
      // The API refuses an error that holds anything but text.
      ObjectNode media = outcome.ok() ? media(block) : null;
      if (media == null) {
        words.add(block);
      } else {
        addText(content, outcome, ToolResult.ofContent(words));
        words.clear();
        content.add(media);
      }
    }
    // A built-in tool's structure only repeats its content.
    boolean repeats = !content.isEmpty() && !outcome.tool().startsWith(McpOrigin.PREFIX);
    addText(
        content,
        outcome,
        result.withContent(words).withStructured(repeats ? null : result.structured()));
    return answer.put("is_error", !outcome.ok());
  }

  /** The API refuses a text block that is blank. */
  private void addText(ArrayNode content, Outcome outcome, ToolResult part) {
    String text = texts.of(new Outcome(outcome.tool(), part, null, outcome.duration()));
    if (!text.isBlank()) {
      content.add(Content.text(text).json());
    }
  }

  /** The image or PDF that the block holds, if the API takes its type. */
  private static @Nullable ObjectNode media(Content block) {
    boolean embedded = block.type().equals("resource");
    JsonNode holder = embedded ? block.json().path("resource") : block.json();
    JsonNode data = holder.path(embedded ? "blob" : "data");
    String type = holder.path("mimeType").asText();
    if (!data.isTextual() || !(IMAGE_TYPES.contains(type) || type.equals("application/pdf"))) {
      return null;
    }
    ObjectNode media = Json.object().put("type", IMAGE_TYPES.contains(type) ? "image" : "document");
    media.putObject("source").put("type", "base64").put("media_type", type).set("data", data);
    return media;
  }
}
