package dev.toolhost.tools.database;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Lays rows out in columns that line up in a terminal. Only the app has JLine, for widths. */
final class Table {
  /** A wider value is shown whole, but the other rows are not padded to match it. */
  private static final int MAX_PADDED_WIDTH = 60;

  /** The first and last code point of each run that takes two cells: East Asian scripts, emoji. */
  private static final int[] WIDE = {
    0x1100, 0x115F, 0x2E80, 0x303E, 0x3041, 0xA4CF, 0xAC00, 0xD7A3, 0xF900, 0xFAFF, 0xFE30, 0xFE6F,
    0xFF00, 0xFF60, 0xFFE0, 0xFFE6, 0x1F300, 0x1F64F, 0x1F680, 0x1F6FF, 0x1F7E0, 0x1F7F0, 0x1F900,
    0x1FAFF, 0x20000, 0x3FFFD, 0x2705, 0x2705, 0x274C, 0x274C, 0x2B50, 0x2B50
  };

  private Table() {}

  static String render(List<String> columns, ArrayNode rows) {
    List<String[]> lines = new ArrayList<>();
    for (int i = 0; i <= rows.size(); i++) {
      lines.add(new String[columns.size()]);
    }
    int[] widths = new int[columns.size()];
    String[] rule = new String[columns.size()];
    for (int column = 0; column < columns.size(); column++) {
      String name = columns.get(column);
      for (int i = 0; i < lines.size(); i++) {
        String cell = i == 0 ? text(name) : cell(rows.get(i - 1).get(name));
        lines.get(i)[column] = cell;
        widths[column] = Math.max(widths[column], Math.min(width(cell), MAX_PADDED_WIDTH));
      }
      rule[column] = "-".repeat(widths[column]);
    }
    lines.add(1, rule);
    StringBuilder table = new StringBuilder();
    for (String[] line : lines) {
      for (int column = 0; column < line.length - 1; column++) {
        table
            .append(line[column])
            .append(" ".repeat(Math.max(0, widths[column] - width(line[column]))))
            .append(" | ");
      }
      table.append(line[line.length - 1]).append('\n');
    }
    return table.toString();
  }

  private static String cell(JsonNode value) {
    if (value.isObject()) {
      return "<"
          + value.get("type").asText()
          + ", "
          + value.get("length").asText()
          + " bytes, base64 "
          + value.get("data").asText()
          + ">";
    }
    if (value.isNull()) {
      return "NULL";
    }
    if (value.isDouble()) {
      return real(value.doubleValue());
    }
    return value.isTextual() ? text(value.textValue()) : value.asText();
  }

  /** Java would show a sum of ten million, or a rate of 0.0005, with an exponent. */
  private static String real(double value) {
    double size = Math.abs(value);
    if (size < 1e-6 || size >= 1e16) {
      return Double.toString(value);
    }
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  /** Text that could pass for NULL, quoted text, another column or row is quoted as in JSON. */
  private static String text(String text) {
    boolean plain =
        !text.equals("NULL")
            && !(text.startsWith("\"") && text.endsWith("\""))
            && !(text.contains("|") && (" " + text + " ").contains(" | "));
    for (int i = 0; plain && i < text.length(); i++) {
      plain = text.charAt(i) >= ' ';
    }
    return plain ? text : Json.text(TextNode.valueOf(text));
  }

  private static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      width += text.charAt(i) < 0x300 ? 1 : width(text.codePointAt(i));
    }
    return width;
  }

  private static int width(int codePoint) {
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    for (int i = 0; i < WIDE.length; i += 2) {
      if (codePoint >= WIDE[i] && codePoint <= WIDE[i + 1]) {
        return 2;
      }
    }
    return 1;
  }
}
