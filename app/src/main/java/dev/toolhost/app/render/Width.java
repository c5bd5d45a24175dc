package dev.toolhost.app.render;

import java.util.ArrayList;
import java.util.List;
import org.jline.utils.WCWidth;

/** Measures, cuts and wraps plain text by the cells that it takes on screen. */
public final class Width {
  private Width() {}

  public static int of(String text) {
    int cells = 0;
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      cells += of(text.codePointAt(i));
    }
    return cells;
  }

  /** One line, ending in an ellipsis if it had to be cut. */
  public static String cut(String line, int cells) {
    return fit(line, 0, cells) == line.length()
        ? line
        : line.substring(0, fit(line, 0, cells - 1)) + "…";
  }

  /** Breaks one line into pieces that fit, after a space where one is near. Nothing is dropped. */
  public static List<String> wrap(String line, int cells) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    do {
      int end = fit(line, start, Math.max(cells, 2));
      int afterSpace = start + line.substring(start, end).lastIndexOf(' ') + 1;
      if (end < line.length() && afterSpace > (start + end) / 2) {
        end = afterSpace;
      }
      pieces.add(line.substring(start, end));
      start = end;
    } while (start < line.length());
    return pieces;
  }

  /** The end of the longest piece from {@code start} that fits. */
  private static int fit(String line, int start, int cells) {
    int end = start;
    int used = 0;
    while (end < line.length()) {
      used += of(line.codePointAt(end));
      if (used > cells) {
        break;
      }
      end = line.offsetByCodePoints(end, 1);
    }
    return end;
  }

  /** A control character is shown as a symbol, so it takes a cell too. */
  private static int of(int codePoint) {
    return codePoint < 0x300 ? 1 : Math.max(0, WCWidth.wcwidth(codePoint));
  }
}
