package dev.toolhost.tools.notebook;

import dev.toolhost.api.ToolException;
import dev.toolhost.tools.text.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call's parameters, checked against each other, and carried out on a notebook. */
record CellRequest(
    @Nullable String source,
    @Nullable Long cellIndex,
    @Nullable Long insertAfter,
    boolean deletes,
    @Nullable CellType cellType,
    @Nullable String cellId,
    @Nullable EditMode editMode) {
  /** Throws {@link IllegalArgumentException} unless the parameters ask for exactly one change. */
  void check() {
    rejectConflicts();
    rejectOmissions();
  }

  private EditMode mode() {
    EditMode implied = insertAfter == null ? EditMode.REPLACE : EditMode.INSERT;
    return Objects.requireNonNullElse(editMode, deletes ? EditMode.DELETE : implied);
  }

  private void rejectConflicts() {
    conflict(cellIndex != null && cellId != null, "cell_index", "cell_id");
    conflict(deletes && mode() != EditMode.DELETE, "delete", "edit_mode " + mode().key());
    if (insertAfter != null) {
      conflict(cellIndex != null, "insert_after", "cell_index");
      conflict(cellId != null, "insert_after", "cell_id");
      conflict(deletes, "insert_after", "delete");
      conflict(mode() != EditMode.INSERT, "insert_after", "edit_mode " + mode().key());
    }
    conflict(mode() == EditMode.INSERT && cellIndex != null, "edit_mode insert", "cell_index");
    // Claude Code requires new_source in every mode, so callers send it with edit_mode delete.
    conflict(deletes && !newSource().isEmpty(), "delete", "new_source");
    conflict(deletes && cellType != null, "delete", "cell_type");
  }

  private void rejectOmissions() {
    if (mode() != EditMode.INSERT && cellIndex == null && cellId == null) {
      throw new IllegalArgumentException(
          "Give cell_index or cell_id to say which cell to "
              + mode().key()
              + ". To add a cell, give insert_after, or edit_mode insert to append.");
    }
    boolean onlyRetypes = mode() == EditMode.REPLACE && cellType != null;
    if (mode() != EditMode.DELETE && source == null && !onlyRetypes) {
      throw new IllegalArgumentException(
          "Give new_source, the text of the cell to " + mode().key() + ".");
    }
  }

  private static void conflict(boolean found, String one, String other) {
    if (found) {
      throw new IllegalArgumentException(
          one
              + " conflicts with "
              + other
              + ". Give insert_after and new_source to insert,"
              + " cell_index and new_source to replace, or cell_index and delete to delete.");
    }
  }

  Change applyTo(Notebook notebook, Path path) throws IOException, ToolException {
    return switch (mode()) {
      case INSERT -> insert(notebook, path);
      case REPLACE -> replace(notebook, path);
      case DELETE -> delete(notebook, path);
    };
  }

  private Change insert(Notebook notebook, Path path) throws IOException, ToolException {
    int index = notebook.size();
    if (cellId != null) {
      index = notebook.indexOf(cellId) + 1;
    } else if (insertAfter != null) {
      index = inRange(insertAfter, "insert_after", -1, notebook) + 1;
    }
    CellType type = Objects.requireNonNullElse(cellType, CellType.CODE);
    CellDraft cell = new CellDraft(notebook.layoutNear(index));
    cell.setType(type);
    cell.setSource(newSource());
    if (type == CellType.CODE) {
      cell.clearOutputs();
    }
    String id = notebook.newId();
    if (id != null) {
      cell.setId(id);
    }
    return new CellChange(
        path,
        notebook.withInserted(index, cell.pieces()),
        mode(),
        index,
        id == null ? Notebook.positionalId(index) : id,
        type.key(),
        notebook.size() + 1,
        "",
        newSource(),
        "");
  }

  private Change replace(Notebook notebook, Path path) throws IOException, ToolException {
    int index = target(notebook);
    Map<String, JsonSpan> old = notebook.cell(index).fields();
    String type = JsonSpan.scalar(old.get("cell_type"));
    CellDraft cell = new CellDraft(notebook.cell(index));
    String note = "";
    CellType wanted = cellType;
    boolean changed = source != null;
    if (wanted != null && !wanted.key().equals(type)) {
      changed = true;
      List<String> dropped = cell.setType(wanted);
      note =
          " Its type was "
              + type
              + "."
              + (dropped.isEmpty() ? "" : " Removed: " + String.join(", ", dropped) + ".");
      type = wanted.key();
    }
    if (changed && type.equals(CellType.CODE.key())) {
      cell.clearOutputs();
      JsonSpan outputs = old.get("outputs");
      note += outputs == null || outputs.children().isEmpty() ? "" : " Its outputs are cleared.";
    }
    String oldSource = CellText.source(old);
    if (source != null) {
      cell.setSource(source);
    }
    return new CellChange(
        path,
        notebook.withReplaced(index, cell.pieces()),
        mode(),
        index,
        notebook.id(index),
        type,
        notebook.size(),
        oldSource,
        Objects.requireNonNullElse(source, oldSource),
        note);
  }

  private Change delete(Notebook notebook, Path path) throws IOException, ToolException {
    int index = target(notebook);
    Map<String, JsonSpan> old = notebook.cell(index).fields();
    return new CellChange(
        path,
        notebook.without(index),
        mode(),
        index,
        notebook.id(index),
        JsonSpan.scalar(old.get("cell_type")),
        notebook.size() - 1,
        CellText.source(old),
        "",
        "");
  }

  private int target(Notebook notebook) throws IOException, ToolException {
    return cellId != null
        ? notebook.indexOf(cellId)
        : inRange(Objects.requireNonNull(cellIndex), "cell_index", 0, notebook);
  }

  private static int inRange(long index, String field, int lowest, Notebook notebook)
      throws ToolException {
    if (index >= notebook.size()) {
      throw ToolException.invalidInput(
          field
              + " "
              + index
              + " is out of range. "
              + (notebook.size() == 0
                  ? "The notebook has no cells; add the first with insert_after -1."
                  : "Give " + lowest + " to " + (notebook.size() - 1) + "."));
    }
    return (int) index;
  }

  private String newSource() {
    return Objects.requireNonNullElse(source, "");
  }
}
