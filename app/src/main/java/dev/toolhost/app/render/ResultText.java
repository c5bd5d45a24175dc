package dev.toolhost.app.render;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.spill.SpillFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;

/** A result as plain text. Binary content is saved to a file, and its path shown. */
public final class ResultText {
  private static final int MOST_COMPARISONS = 2_000;

  private final SpillFolder spills;

  public ResultText(SpillFolder spills) {
    this.spills = spills;
  }

  public String of(Outcome outcome) {
    List<String> parts = parts(outcome);
    return parts.size() == 1 ? parts.get(0) : String.join("\n", parts);
  }

  List<String> parts(Outcome outcome) {
    ToolResult result = outcome.result();
    List<String> parts = new ArrayList<>();
    for (Content block : result.content()) {
      // A lone document needs no label, and can be piped as it is.
      boolean alone = result.content().size() == 1 && block.json().path("resource").has("text");
      parts.add(alone ? block.text() : of(block));
    }
    JsonNode structured = result.structured();
    // A built-in's text says all that its structure does. A server makes no such promise.
    if (structured != null
        && (parts.isEmpty()
            || (outcome.tool().startsWith(McpOrigin.PREFIX) && addsTo(result, structured)))) {
      parts.add(Json.pretty(structured));
    }
    return parts;
  }

  public String of(Content block) {
    JsonNode json = block.json();
    return switch (block.type()) {
      case "text" -> block.text();
      case "image", "audio" -> saved(block.type(), json.path("data"), json.path("mimeType"));
      case "resource_link" ->
          "[link] " + (json.path("name").asText() + " " + json.path("uri").asText()).strip();
      case "resource" -> ofResource(json.path("resource"));
      default -> Json.text(json);
    };
  }

  private String ofResource(JsonNode resource) {
    String label = "resource " + resource.path("uri").asText();
    return resource.has("blob")
        ? saved(label, resource.path("blob"), resource.path("mimeType"))
        : "[" + label + "]\n" + resource.path("text").asText();
  }

  private String saved(String label, JsonNode base64, JsonNode mimeType) {
    String type = mimeType.asText("application/octet-stream");
    String subtype = type.substring(type.indexOf('/') + 1).split("[+;]", -1)[0];
    String heading = "[" + label + ", " + type;
    try {
      byte[] data = Base64.getMimeDecoder().decode(base64.asText());
      Path file = spills.saveBinary(data, subtype.matches("[a-z0-9]{1,5}") ? subtype : "bin");
      return heading + ", " + data.length + " bytes] " + file;
    } catch (IOException | IllegalArgumentException e) {
      return heading
          + "] could not be saved ("
          + e.getMessage()
          + "). Get its data with --output json.";
    }
  }

  /** Whether the structure holds a value that the content does not. */
  private static boolean addsTo(ToolResult result, JsonNode structured) {
    StringBuilder shown = new StringBuilder();
    for (Content block : result.content()) {
      shown.append(block.isText() ? block.text() : Json.text(block.json()));
    }
    String content = shown.toString();
    Deque<JsonNode> pending = new ArrayDeque<>(List.of(structured));
    for (int compared = 0; !pending.isEmpty(); compared++) {
      JsonNode value = pending.pop();
      value.forEach(pending::push);
      if (compared > MOST_COMPARISONS) {
        return !isJsonOf(content, structured);
      }
      if (value.isValueNode()
          && !content.contains(value.asText())
          && !content.contains(Json.text(value))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJsonOf(String text, JsonNode value) {
    try {
      return Json.parse(text).equals(value);
    } catch (JsonProcessingException notJson) {
      return false;
    }
  }
}
