package dev.toolhost.tools.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.text.Change;
import dev.toolhost.tools.text.UnifiedDiff;
import java.nio.file.Path;

/**
 * One cell inserted, replaced or deleted. Its diff is of the cell's source, not of the JSON.
 *
 * @param note what else the cell loses; empty, or sentences that each start with a space
 */
record CellChange(
    Path path,
    @SuppressWarnings("ArrayRecordComponent") byte[] content,
    EditMode mode,
    int index,
    String id,
    String type,
    int cellCount,
    String oldSource,
    String newSource,
    String note)
    implements Change {

  @Override
  public String preview(int maxChars) {
    return describe(mode.verb(), maxChars);
  }

  @Override
  public ToolResult result(int maxDiffChars) {
    return ToolResult.ofText(describe(mode.pastTense(), maxDiffChars))
        .withStructured(
            Json.object()
                .put("edit_mode", mode.key())
                .put("cell_index", index)
                .put("cell_id", id)
                .put("cell_type", type)
                .put("cell_count", cellCount));
  }

  private String describe(String verb, int maxChars) {
    String label = path + " cell " + index;
    String diff =
        UnifiedDiff.of(
            label,
            label,
            oldSource.getBytes(UTF_8),
            CellText.asLines(newSource).getBytes(UTF_8),
            maxChars);
    return verb
        + " "
        + type
        + " cell "
        + index
        + " (id "
        + id
        + ") in "
        + path
        + ", leaving "
        + cellCount
        + (cellCount == 1 ? " cell." : " cells.")
        + note
        + (diff.isEmpty() ? "" : "\n" + diff);
  }
}
