package dev.toolhost.app.render;

import java.util.function.UnaryOperator;

/** Colours the lines of a unified diff, given in order, and leaves the text around it alone. */
public final class DiffText {
  private final Palette palette;
  private boolean inHunk;

  public DiffText(Palette palette) {
    this.palette = palette;
  }

  public static boolean occursIn(String text) {
    return text.contains("\n@@ -");
  }

  /** How to paint the next line. */
  public UnaryOperator<String> styleOf(String line) {
    if (line.startsWith("@@ -")) {
      inHunk = true;
      return palette::cyan;
    }
    inHunk &= line.isEmpty() || "+- \\".indexOf(line.charAt(0)) >= 0;
    if (!inHunk) {
      return line.startsWith("--- ") || line.startsWith("+++ ")
          ? palette::dim
          : UnaryOperator.identity();
    }
    if (line.startsWith("+")) {
      return palette::green;
    }
    return line.startsWith("-") ? palette::red : UnaryOperator.identity();
  }
}
