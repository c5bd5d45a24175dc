package dev.toolhost.runtime.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Spill;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.permission.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A result as {@code tool_response}, with the keys that scripts written for Claude Code read, and
 * back.
 */
final class ToolResponse {
  private ToolResponse() {}

  static JsonNode of(Subject call, ToolResult result) {
    if (call.origin() != null) {
      return Json.array().addAll(result.content().stream().map(Content::json).toList());
    }
    ObjectNode response = Json.object().put("text", result.text()).put("success", true);
    for (Access access : call.accesses()) {
      if (access instanceof Access.Shell) {
        response.put("stdout", result.text()).put("stderr", "").put("interrupted", false);
      } else if (access instanceof Access.Write write) {
        response.put("filePath", write.path().toString());
      } else if (access instanceof Access.Read read) {
        response
            .putObject("file")
            .put("filePath", read.path().toString())
            .put("content", result.text());
      }
    }
    Spill spill = result.spill();
    if (spill != null) {
      response.put("persistedOutputPath", spill.path().toString());
    }
    return result.structured() instanceof ObjectNode structured
        ? response.setAll(structured)
        : response;
  }

  /**
   * Keeps nothing of the original, since a hook may replace a result to take a secret out of it.
   */
  static ToolResult toResult(JsonNode updated, Subject call, ToolResult original) {
    if (updated.isTextual()) {
      return ToolResult.ofText(updated.asText());
    }
    JsonNode blocks = updated.isArray() ? updated : updated.path("content");
    if (blocks.isArray()
        && blocks.valueStream().allMatch(block -> block.path("type").isTextual())) {
      return ToolResult.ofContent(
          blocks.valueStream().map(block -> new Content((ObjectNode) block)).toList());
    }
    // The text was given under several keys, and a script changes the one that it knows.
    JsonNode given = of(call, original);
    List<String> texts = new ArrayList<>();
    for (String pointer : List.of("/stdout", "/file/content", "/text")) {
      JsonNode text = updated.at(pointer);
      if (text.isTextual() && !text.equals(given.at(pointer))) {
        return ToolResult.ofText(text.asText());
      } else if (text.isTextual()) {
        texts.add(text.asText());
      }
    }
    if (updated.equals(given)) {
      return original;
    }
    JsonNode structured = original.structured();
    if (updated instanceof ObjectNode object && structured != null && !texts.isEmpty()) {
      return ToolResult.of(
          object.deepCopy().retain(structured.propertyStream().map(Map.Entry::getKey).toList()));
    }
    return texts.isEmpty() ? ToolResult.of(updated) : ToolResult.ofText(texts.get(0));
  }
}
