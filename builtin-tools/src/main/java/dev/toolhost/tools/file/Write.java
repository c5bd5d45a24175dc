package dev.toolhost.tools.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Hint;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.notebook.Notebook;
import dev.toolhost.tools.text.Change;
import dev.toolhost.tools.text.EditingTool;
import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.TextFile;

/** Creates a file, or replaces all of its text. */
public final class Write extends EditingTool<Write.Input> {
  /** The file and its whole new text. */
  public record Input(
      @JsonProperty("file_path") @Bounds(min = 1) String filePath, String content) {}

  @Override
  public String name() {
    return "Write";
  }

  @Override
  public String description() {
    return "Creates a file and its folders, or replaces a file's whole text, keeping its encoding and"
        + " line endings. To change part of a file, use Edit.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.DESTRUCTIVE, Hint.IDEMPOTENT);
  }

  @Override
  protected String path(Input input) {
    return input.filePath();
  }

  @Override
  protected Change plan(Input input, TextFile file) throws ToolException {
    Encoding.requireWellFormed(input.content(), "content");
    // U+FFFD may stand for bytes of the old file, so a text that has it needs that file loaded.
    byte[] content =
        file.exists() && (file.isLoaded() || input.content().indexOf('\uFFFD') >= 0)
            ? Rewrite.inStyleOf(file.content(), input.content())
            : input.content().getBytes(UTF_8);
    Notebook.requireStillReadable(input.filePath(), file, content);
    return new TextChange(
        file, content, (file.exists() ? "Updated " : "Created ") + file.path() + ".");
  }
}
