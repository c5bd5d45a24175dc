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

  private QueryResult() {}

  static ToolResult collect(Rows rows, Output output, int limitChars) throws SQLException {
    ArrayNode columns = Json.array();
    rows.columns().forEach(columns::add);
    ArrayNode kept = Json.array();
    JsonLines lines = new JsonLines(output, limitChars);
    long count = 0;
    int sampleRows = 0;
    for (ObjectNode row = rows.next(); row != null; row = rows.next()) {
      count++;
      lines.add(row);
      if (count * row.size() <= MAX_KEPT_VALUES && !output.hasSpilled()) {
        kept.add(row);
      }
      if (lines.length() <= SAMPLE_CHARS) {
        sampleRows++;
      }
    }
    String tally = "(" + count + (count == 1 ? " row" : " rows");
    // This is longer than what the structured output has around its rows, so either that fits the
    // limit, or the text spills.
    String legend = tally + ", as JSON Lines, with the columns " + Json.text(columns) + ")";
    boolean streaming = lines.length() + legend.length() > limitChars;
    output.append(
        streaming ? lines.held() + legend : Table.render(rows.columns(), kept) + tally + ")");
    ToolResult result = output.finish();
    boolean truncated = streaming && (output.hasSpilled() || kept.size() < count);
    if (truncated) {
      while (kept.size() > sampleRows) {
        kept.remove(kept.size() - 1);
      }
    }
    ObjectNode structured = Json.object().<ObjectNode>set("rows", kept).put("count", count);
    structured.set("columns", columns);
    if (truncated) {
      structured.put("truncated", true);
    }
    return result.withStructured(structured);
  }
}
