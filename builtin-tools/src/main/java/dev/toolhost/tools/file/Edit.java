package dev.toolhost.tools.file;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.notebook.Notebook;
import dev.toolhost.tools.text.Change;
import dev.toolhost.tools.text.EditingTool;
import dev.toolhost.tools.text.TextFile;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Replaces exact text in a file. */
public final class Edit extends EditingTool<Edit.Input> {
  /** Either one replacement, or a list of them in {@code edits}. */
  public record Input(
      @JsonProperty("file_path") @Bounds(min = 1) String filePath,
      @JsonProperty("old_string") @JsonPropertyDescription("The text to find")
          @Nullable String oldString,
      @JsonProperty("new_string") @JsonPropertyDescription("What replaces it")
          @Nullable String newString,
      @JsonProperty("replace_all") boolean replaceAll,
      @JsonPropertyDescription("Several edits instead, applied in order, all or none.")
          @Bounds(min = 1, max = 1000)
          @Nullable List<Replacement> edits) {
    /** Refuses parameters that conflict, before anyone is asked to approve them. */
    public Input {
      if (edits != null && (oldString != null || newString != null || replaceAll)) {
        throw new IllegalArgumentException(
            "edits conflicts with old_string, new_string and replace_all. Put those inside edits.");
      }
      if (edits == null && (oldString == null || newString == null)) {
        throw new IllegalArgumentException(
            "Give both old_string and new_string, or a list of edits.");
      }
    }
  }

  @Override
  public String name() {
    return "Edit";
  }

  @Override
  public String description() {
    return "Replaces exact text in a file. old_string must appear once, unless replace_all is set;"
        + " copy it from Read, without the line numbers. Line endings take care of themselves.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  protected String path(Input input) {
    return input.filePath();
  }

  @Override
  protected Change plan(Input input, TextFile file) throws ToolException {
    List<Replacement> edits = edits(input);
    boolean creates = !file.exists() && edits.get(0).oldString().isEmpty();
    byte[] text = creates ? new byte[0] : file.content();
    long count = 0;
    for (int i = 0; i < edits.size(); i++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new ToolException(ErrorKind.CANCELLED, "Stopped before anything was saved.");
      }
      try {
        Replacement.Applied applied = edits.get(i).applyTo(text, file.path());
        text = applied.text();
        count += applied.count();
      } catch (ToolException e) {
        throw input.edits() == null
            ? e
            : new ToolException(
                e.kind(), "No edit was made, since edits[" + i + "] failed: " + e.getMessage(), e);
      }
    }
    if (creates) {
      return new TextChange(file, text, "Created " + file.path() + ".");
    }
    Notebook.requireStillReadable(input.filePath(), file, text);
    return new TextChange(
        file,
        text,
        "Edited " + file.path() + ": " + count + (count == 1 ? " replacement." : " replacements."));
  }

  private static List<Replacement> edits(Input input) {
    return input.edits() != null
        ? input.edits()
        : List.of(
            new Replacement(
                Objects.requireNonNull(input.oldString()),
                Objects.requireNonNull(input.newString()),
                input.replaceAll()));
  }
}
