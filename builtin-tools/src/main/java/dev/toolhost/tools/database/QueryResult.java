package dev.toolhost.tools.database;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Output;
import dev.toolhost.api.ToolResult;
import java.sql.SQLException;

/**
 * Turns rows into a call's result. Those that fit the size limit make a table. More than that
 * stream out as a JSON object on each line, so that the spill file keeps every value's type.
 */
final class QueryResult {
  /** How much of a spilled result stays in the structured output. */
  private static final int SAMPLE_CHARS = 10_000;

  /** Bounds the structured output of a caller who has turned spilling off. */
  private static final int MAX_KEPT_VALUES = 300_000;

  private static final int BATCH_CHARS = 16_384;

  private QueryResult() {}

  static ToolResult collect(Rows rows, Output output, int limitChars) throws SQLException {
    ArrayNode kept = Json.array();
    StringBuilder jsonLines = new StringBuilder();
    long count = 0;
    int sampleRows = 0;
    boolean streaming = false;
    for (ObjectNode row = rows.next(); row != null; row = rows.next()) {
      count++;
      if (!output.hasSpilled() && count * row.size() <= MAX_KEPT_VALUES) {
        kept.add(row);
      }
      jsonLines.append(Json.text(row)).append('\n');
      if (!streaming && jsonLines.length() <= SAMPLE_CHARS) {
        sampleRows++;
      }
      if (jsonLines.length() > (streaming ? BATCH_CHARS : limitChars)) {
        streaming = true;
        output.append(jsonLines.toString());
        jsonLines.setLength(0);
      }
    }
    output.append(
        (streaming ? jsonLines : Table.render(rows.columns(), kept))
            + ("(" + count + (count == 1 ? " row)" : " rows)")));

    ToolResult result = output.finish();
    boolean truncated = streaming && (output.hasSpilled() || kept.size() < count);
    if (truncated) {
      while (kept.size() > sampleRows) {
        kept.remove(kept.size() - 1);
      }
    }
    ObjectNode structured = Json.object().<ObjectNode>set("rows", kept).put("count", count);
    rows.columns().forEach(structured.putArray("columns")::add);
    if (truncated) {
      structured.put("truncated", true);
    }
    return result.withStructured(structured);
  }
}
