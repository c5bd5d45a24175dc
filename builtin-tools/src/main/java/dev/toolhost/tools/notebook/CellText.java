package dev.toolhost.tools.notebook;

import dev.toolhost.tools.notebook.JsonSpan.Member;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows a cell to a reader: its source whole, and its outputs in brief. */
final class CellText {
  private static final int MAX_SOURCE_BYTES = 8 << 20;
  private static final int MAX_OUTPUT_BYTES = 8_000;

  private CellText() {}

  static void render(int index, String id, JsonSpan cell, Consumer<String> out) throws IOException {
    Map<String, JsonSpan> fields = cell.fields();
    String count = JsonSpan.scalar(fields.get("execution_count"));
    out.accept(
        "\n--- cell "
            + index
            + " (id "
            + id
            + ", "
            + JsonSpan.scalar(fields.get("cell_type"))
            + (count.isEmpty() ? "" : ", execution " + count)
            + ") ---\n");
    out.accept(source(fields));
    JsonSpan outputs = fields.get("outputs");
    if (outputs != null) {
      for (Member output : outputs.children()) {
        renderOutput(output.value().fields(), out);
      }
    }
  }

  static String source(Map<String, JsonSpan> cell) throws IOException {
    JsonSpan source = cell.get("source");
    return source == null ? "" : asLines(source.text(MAX_SOURCE_BYTES, ""));
  }

  static String asLines(String text) {
    return text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
  }

  private static void renderOutput(Map<String, JsonSpan> output, Consumer<String> out)
      throws IOException {
    String stream = JsonSpan.scalar(output.get("name"));
    out.accept(
        "--- output ("
            + (stream.isEmpty() ? JsonSpan.scalar(output.get("output_type")) : stream)
            + ") ---\n");
    if (output.containsKey("ename")) {
      out.accept(JsonSpan.scalar(output.get("ename")) + ":");
      out.accept(asLines(" " + brief(output.get("evalue"), "")));
    }
    out.accept(brief(output.get("text"), "") + brief(output.get("traceback"), "\n"));
    JsonSpan data = output.get("data");
    if (data != null) {
      for (Member form : data.children()) {
        out.accept(
            form.name().equals("text/plain") || form.name().equals("text/markdown")
                ? brief(form.value(), "")
                : "[" + form.name() + ", " + form.value().size() + " bytes, not shown]\n");
      }
    }
  }

  /** Without the colour codes that tracebacks are full of. */
  private static String brief(@Nullable JsonSpan value, String joiner) throws IOException {
    String text = value == null ? "" : asLines(value.text(MAX_OUTPUT_BYTES, joiner));
    return text.indexOf('\033') < 0 ? text : text.replaceAll("\033\\[[0-9;]*m", "");
  }
}
