package dev.toolhost.runtime.call;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes an outcome fit to hand over: no secret in an error, and nothing past the size limit. */
record Conclusion(Configuration configuration, int sizeLimit) {
  /** For a call that failed before its tool was known. */
  static final int DEFAULT_SIZE_LIMIT = 50_000;

  private static final int LONGEST_REPEATED_ERROR = 4_000;

  Outcome outcome(
      String tool, ToolResult result, @Nullable ToolException failure, Duration duration) {
    if (failure != null) {
      ToolResult message = limit(ToolResult.ofText(redact(failure.getMessage())));
      ToolResult partial = limit(redact(result));
      return new Outcome(
          tool,
          partial.spill() == null ? partial.withSpill(message.spill()) : partial,
          new Outcome.Failure(failure.kind(), message.text()),
          duration);
    }
    if (!result.isError()) {
      return new Outcome(tool, limit(result), null, duration);
    }
    ToolResult error = limit(redact(result));
    String text = error.text();
    String message =
        text.isBlank() || text.length() > LONGEST_REPEATED_ERROR
            ? tool + " reported an error."
            : text;
    return new Outcome(tool, error, new Outcome.Failure(ErrorKind.FAILED, message), duration);
  }

  private ToolResult limit(ToolResult result) {
    return configuration.spills().limit(result, sizeLimit);
  }

  private String redact(String text) {
    return configuration.settings().secrets().redact(text);
  }

  private ToolResult redact(ToolResult result) {
    List<Content> content = new ArrayList<>();
    for (Content block : result.content()) {
      // The type is a fixed word, which a weak secret could happen to spell.
      content.add(
          block.text().isEmpty()
              ? block
              : new Content(redactFields(block.json()).put("type", block.type())));
    }
    JsonNode structured = result.structured();
    return result
        .withContent(content)
        .withStructured(structured == null ? null : redact(structured));
  }

  private JsonNode redact(JsonNode value) {
    if (value.isTextual()) {
      return TextNode.valueOf(redact(value.asText()));
    }
    if (value.isArray()) {
      ArrayNode items = Json.array();
      value.forEach(item -> items.add(redact(item)));
      return items;
    }
    return value.isObject() ? redactFields(value) : value;
  }

  private ObjectNode redactFields(JsonNode object) {
    ObjectNode fields = Json.object();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      fields.set(field.getKey(), redact(field.getValue()));
    }
    return fields;
  }
}
