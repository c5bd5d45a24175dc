package dev.toolhost.app.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.call.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A result for a terminal: its diffs, tables, notebook cells, JSON and Markdown made easy to read,
 * and its control characters shown.
 *
 * @param columns a table that is wider than this is shown a row at a time
 */
public record RichText(ResultText plain, Palette palette, int columns) {
  /** Longer text is shown as it is. */
  private static final int MOST_STYLED_CHARS = 500_000;

  private static final Pattern MARKDOWN_SIGN =
      Pattern.compile(
          "^(#{1,6} \\S|```|\\| ?:?---)|(^|\\s)\\*\\*\\w[^*\\n]{0,200}\\*\\*", Pattern.MULTILINE);

  public String of(Outcome outcome) {
    JsonNode structured = outcome.result().structured();
    if (outcome.tool().equals("DatabaseQuery") && outcome.ok() && structured != null) {
      return table(ControlCharacters.show(plain.of(outcome)), structured);
    }
    List<String> parts = new ArrayList<>();
    for (String part : plain.parts(outcome)) {
      parts.add(
          part.length() > MOST_STYLED_CHARS
              ? ControlCharacters.show(part)
              : styled(outcome.tool(), part));
    }
    return String.join("\n", parts);
  }

  private String styled(String tool, String text) {
    String safe = ControlCharacters.show(text);
    if (tool.equals("Read")) {
      return eachLine(safe, this::fileLine);
    }
    if (DiffText.occursIn(safe)) {
      DiffText diff = new DiffText(palette);
      return eachLine(safe, line -> diff.styleOf(line).apply(line));
    }
    // What a command printed, or a search found, is shown to the letter.
    if (List.of("Bash", "TaskOutput", "Grep", "Glob", "NotebookEdit").contains(tool)) {
      return safe;
    }
    return JsonText.of(text, palette)
        .orElseGet(
            () -> MARKDOWN_SIGN.matcher(safe).find() ? MarkdownText.of(safe, palette) : safe);
  }

  /** Sets off a line's number, and the headings of a notebook's cells and outputs. */
  private String fileLine(String line) {
    if (line.startsWith("--- ") && line.substring(4).endsWith(" ---")) {
      String heading = "── " + line.substring(4, line.length() - 4) + " ──";
      return line.startsWith("--- cell ") ? palette.cyan(heading) : palette.dim(heading);
    }
    int tab = line.indexOf('\t');
    boolean numbered =
        tab > 0 && line.substring(0, tab).strip().chars().allMatch(Character::isDigit);
    return numbered ? palette.dim(line.substring(0, tab)) + line.substring(tab) : line;
  }

  private String table(String text, JsonNode structured) {
    List<String> lines = text.lines().toList();
    if (lines.size() < 3 || !lines.get(1).matches("[- |]+")) {
      return text;
    }
    String count = palette.dim(lines.get(lines.size() - 1));
    if (Width.of(lines.get(1)) > columns
        && structured.path("columns").size() > 1
        && lines.size() - 3 == structured.path("rows").size()
        && lines.size() > 3) {
      return rowByRow(structured.path("rows")) + count;
    }
    StringBuilder out =
        new StringBuilder(palette.bold(lines.get(0).replace(" | ", " │ "))).append('\n');
    out.append(palette.dim(lines.get(1).replace(" | ", "─┼─").replace('-', '─'))).append('\n');
    for (String row : lines.subList(2, lines.size() - 1)) {
      // A value that holds the separator is in quotes, and its row is left as it is.
      boolean plainRow = row.split(" \\| ", -1).length == structured.path("columns").size();
      out.append(plainRow ? row.replace(" | ", palette.dim(" │ ")) : row).append('\n');
    }
    return out + count;
  }

  private String rowByRow(JsonNode rows) {
    StringBuilder out = new StringBuilder();
    int number = 0;
    for (JsonNode row : rows) {
      List<List<String>> cells = new ArrayList<>();
      for (Map.Entry<String, JsonNode> cell : row.properties()) {
        cells.add(
            List.of(
                ControlCharacters.oneLine(cell.getKey()),
                cell.getValue().isNull()
                    ? "NULL"
                    : ControlCharacters.show(Json.text(cell.getValue()))));
      }
      out.append(palette.cyan("── row " + ++number + " ──"))
          .append('\n')
          .append(Columns.align(cells));
    }
    return out.toString();
  }

  private static String eachLine(String text, UnaryOperator<String> style) {
    return text.lines().map(style).collect(Collectors.joining("\n"));
  }
}
