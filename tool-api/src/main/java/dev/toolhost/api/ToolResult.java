package dev.toolhost.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call produced.
 *
 * @param isError the tool ran and failed; the content says how
 * @param extra other fields of an MCP result, such as {@code _meta}, passed through unread
 */
public record ToolResult(
    List<Content> content,
    @Nullable JsonNode structured,
    boolean isError,
    @Nullable Spill spill,
    @Nullable ObjectNode extra) {

  public ToolResult {
    content = List.copyOf(content);
  }

  public static ToolResult ofContent(List<Content> content) {
    return new ToolResult(content, null, false, null, null);
  }

  public static ToolResult ofText(String text) {
    return ofContent(List.of(Content.text(text)));
  }

  /** See {@link Tool#present}. */
  public static ToolResult of(@Nullable Object output) {
    if (output == null) {
      return ofContent(List.of());
    }
    if (output instanceof ToolResult result) {
      return result;
    }
    if (output instanceof CharSequence text) {
      return ofText(text.toString());
    }
    JsonNode structured = Json.toTree(output);
    return ofText(Json.text(structured)).withStructured(structured);
  }

  public ToolResult withContent(List<Content> newContent) {
    return new ToolResult(newContent, structured, isError, spill, extra);
  }

  public ToolResult withStructured(@Nullable JsonNode newStructured) {
    return new ToolResult(content, newStructured, isError, spill, extra);
  }

  public ToolResult withSpill(@Nullable Spill newSpill) {
    return new ToolResult(content, structured, isError, newSpill, extra);
  }

  public ToolResult asError() {
    return new ToolResult(content, structured, true, spill, extra);
  }

  /** The text of every block that has some, a line apart. */
  public String text() {
    List<String> texts = new ArrayList<>();
    for (Content block : content) {
      if (!block.text().isEmpty()) {
        texts.add(block.text());
      }
    }
    return texts.size() == 1 ? texts.get(0) : String.join("\n", texts);
  }
}
