package dev.toolhost.app.render;

import dev.toolhost.api.Shortened;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lines up rows of cells by their width on screen. */
public final class Columns {
  private static final int NARROWEST_WRAP = 30;
  private static final int CRAMPED_INDENT = 8;
  private static final int LONGEST_SUMMARY = 100;

  /** A wider cell sticks out, since padding every row to match it would multiply the text. */
  private static final int WIDEST_COLUMN = 100;

  private Columns() {}

  public static String align(List<List<String>> rows) {
    List<Integer> widths = new ArrayList<>();
    for (List<String> row : rows) {
      for (int i = 0; i < row.size() - 1; i++) {
        if (i == widths.size()) {
          widths.add(0);
        }
        int width = Width.of(row.get(i));
        if (width <= WIDEST_COLUMN) {
          widths.set(i, Math.max(widths.get(i), width));
        }
      }
    }
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        line.append(row.get(i));
        if (i < row.size() - 1) {
          line.append(" ".repeat(Math.max(0, widths.get(i) - Width.of(row.get(i))) + 2));
        }
      }
      table.append(line.toString().stripTrailing()).append('\n');
    }
    return table.toString();
  }

  /** Like {@link #align}, cutting each line to a width, but never its first cell. */
  static String fit(List<List<String>> rows, int columns) {
    List<String> lines =
        align(
                rows.stream()
                    .map(row -> row.stream().map(ControlCharacters::oneLine).toList())
                    .toList())
            .lines()
            .toList();
    StringBuilder table = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      table
          .append(Width.cut(lines.get(i), Math.max(columns, Width.of(rows.get(i).get(0)) + 2)))
          .append('\n');
    }
    return table.toString();
  }

  /**
   * Like {@link #align}, wrapping each row's last cell under itself, or below where it is cramped.
   */
  public static String wrap(List<List<String>> rows, int columns) {
    List<String> starts =
        align(
                rows.stream()
                    .map(
                        row ->
                            Stream.concat(row.stream().limit(row.size() - 1), Stream.of("|"))
                                .map(ControlCharacters::oneLine)
                                .toList())
                    .toList())
            .lines()
            .toList();
    StringBuilder table = new StringBuilder();
    for (int i = 0; i < rows.size(); i++) {
      String start = starts.get(i).substring(0, starts.get(i).length() - 1);
      String last = rows.get(i).get(rows.get(i).size() - 1);
      boolean cramped = columns - Width.of(start) < Math.min(Width.of(last), NARROWEST_WRAP);
      int indent = cramped ? CRAMPED_INDENT : Width.of(start);
      String margin = "\n" + " ".repeat(indent);
      String row =
          (cramped ? start.stripTrailing() + margin : start)
              + String.join(margin, Width.wrap(last, columns - indent));
      table.append(row.stripTrailing()).append('\n');
    }
    return table.toString();
  }

  /** The first sentence of a description, on one line and short enough for a listing. */
  public static String summary(String description) {
    String line = description.strip().lines().findFirst().orElse("");
    int stop = line.indexOf(". ");
    // A dot that stands alone, as in a regex or a path, ends no sentence.
    while (stop > 0 && line.charAt(stop - 1) == ' ') {
      stop = line.indexOf(". ", stop + 1);
    }
    return Shortened.to(stop < 0 ? line : line.substring(0, stop + 1), LONGEST_SUMMARY, "…");
  }
}
