package dev.toolhost.tools.notebook;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.text.Change;
import dev.toolhost.tools.text.EditingTool;
import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.TextFile;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Inserts, replaces or deletes one cell of a Jupyter notebook. */
public final class NotebookEdit extends EditingTool<NotebookEdit.Input> {
  /** A cell is chosen by index, or by {@code cell_id} and {@code edit_mode} as in Claude Code. */
  public record Input(
      @JsonProperty("notebook_path") @Bounds(min = 1) String notebookPath,
      @JsonProperty("new_source") @Nullable String newSource,
      @JsonProperty("cell_index") @Bounds(min = 0) @Nullable Long cellIndex,
      @JsonProperty("insert_after")
          @JsonPropertyDescription("An index; -1 for the top.")
          @Bounds(min = -1)
          @Nullable Long insertAfter,
      boolean delete,
      @JsonProperty("cell_type") @JsonPropertyDescription("Default: unchanged, or code if new.")
          @Nullable CellType cellType,
      @JsonProperty("cell_id") @Bounds(min = 1) @Nullable String cellId,
      @JsonProperty("edit_mode") @Nullable EditMode editMode) {
    /** Refuses parameters that conflict, before anyone is asked to approve them. */
    public Input {
      new CellRequest(newSource, cellIndex, insertAfter, delete, cellType, cellId, editMode)
          .check();
    }
  }

  @Override
  public String name() {
    return "NotebookEdit";
  }

  @Override
  public String description() {
    return "Changes one cell of a Jupyter notebook. Insert: insert_after + new_source. Replace:"
        + " cell_index + new_source (clears outputs). Delete: cell_index + delete. Indexes start at"
        + " 0. Or use cell_id + edit_mode; an insert goes after cell_id, or last without it.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  protected String path(Input input) {
    return input.notebookPath();
  }

  @Override
  protected Change plan(Input input, TextFile file) throws ToolException {
    Encoding.requireWellFormed(Objects.requireNonNullElse(input.newSource(), ""), "new_source");
    CellRequest request =
        new CellRequest(
            input.newSource(),
            input.cellIndex(),
            input.insertAfter(),
            input.delete(),
            input.cellType(),
            input.cellId(),
            input.editMode());
    try {
      return request.applyTo(new Notebook(file.content()), file.path());
    } catch (IOException e) {
      throw Notebook.unusable(file.path(), e);
    }
  }
}
