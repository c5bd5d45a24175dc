package dev.toolhost.tools.web;

import java.util.Arrays;
import java.util.function.Function;
import org.jsoup.nodes.Element;

/** Writes one table's rows. What a merged cell covers is left empty, so that columns line up. */
final class TableRows {
  /** Past this many columns, no cell counts as merged. */
  private static final int MAX_MERGED_COLUMNS = 256;

  private final Lines out;

  /** For each column, the last row that a cell above reaches down to. Rows count from 1. */
  private final int[] coveredTo = new int[MAX_MERGED_COLUMNS];

  private int row;

  TableRows(Lines out) {
    this.out = out;
  }

  void add(Element cells, Function<Element, String> render) {
    row++;
    // A merged cell ends with its thead or tbody.
    if (cells.previousElementSibling() == null) {
      Arrays.fill(coveredTo, 0);
    }
    int column = 0;
    out.write("|");
    for (Element cell : cells.children()) {
      if (!cell.nameIs("td") && !cell.nameIs("th")) {
        continue;
      }
      for (; column < MAX_MERGED_COLUMNS && coveredTo[column] >= row; column++) {
        out.write(" |");
      }
      int width = Math.max(1, Math.min(span(cell, "colspan"), MAX_MERGED_COLUMNS - column));
      if (column < MAX_MERGED_COLUMNS) {
        Arrays.fill(coveredTo, column, column + width, row + span(cell, "rowspan") - 1);
      }
      out.write(" " + render.apply(cell).replace("|", "\\|") + " |".repeat(width));
      column += width;
    }
    out.endLine(1);
    if (row == 1) {
      out.write("|" + " --- |".repeat(column));
      out.endLine(1);
    }
  }

  private static int span(Element cell, String attribute) {
    String value = cell.attr(attribute);
    return !value.isEmpty() && value.matches("[1-9]\\d{0,3}") ? Integer.parseInt(value) : 1;
  }
}
