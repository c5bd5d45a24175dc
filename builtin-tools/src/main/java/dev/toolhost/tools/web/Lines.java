package dev.toolhost.tools.web;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Collects Markdown. Spaces, line ends and opening marks are held back until something follows
 * them, so that empty elements leave nothing behind.
 */
final class Lines {
  /** Past this, a page's links have multiplied its size, and the rest is dropped with a note. */
  private static final int MAX_CHARS = 12 << 20;

  /** What begins the first line of a block, and what begins the rest. */
  private static final class Margin {
    final String first;
    final String rest;
    boolean begun;

    Margin(String first, String rest) {
      this.first = first;
      this.rest = rest;
    }
  }

  private final StringBuilder text = new StringBuilder();
  private final StringBuilder opening = new StringBuilder();
  private final Deque<Margin> margins = new ArrayDeque<>();
  private int newlines;
  private boolean space;

  /** Adds text in which any run of white space counts as one space. */
  void text(String raw) {
    int start = 0;
    for (int i = 0; i <= raw.length(); i++) {
      if (i == raw.length() || " \t\n\r\f\u00a0".indexOf(raw.charAt(i)) >= 0) {
        write(raw.substring(start, i));
        space |= i < raw.length();
        start = i + 1;
      }
    }
  }

  void write(String piece) {
    if (piece.isEmpty() || text.length() > MAX_CHARS) {
      return;
    }
    if (text.isEmpty() || newlines > 0) {
      startLine();
    } else if (space) {
      text.append(' ');
    }
    text.append(opening).append(piece);
    opening.setLength(0);
    space = false;
  }

  /** Adds lines as they are, inside the current margins. */
  void verbatim(String lines) {
    lines
        .lines()
        .forEach(
            line -> {
              endLine(1);
              if (line.isEmpty() && text.length() <= MAX_CHARS) {
                startLine();
              }
              write(line);
            });
  }

  private void startLine() {
    if (!text.isEmpty()) {
      text.append('\n');
    }
    if (!text.isEmpty() && newlines > 1) {
      StringBuilder blank = new StringBuilder();
      margins.forEach(margin -> blank.append(margin.begun ? margin.rest : ""));
      text.append(blank.toString().stripTrailing()).append('\n');
    }
    for (Margin margin : margins) {
      text.append(margin.begun ? margin.rest : margin.first);
      margin.begun = true;
    }
    newlines = 0;
  }

  /** Ends the line; two leaves a blank line too. Does nothing straight after an opening mark. */
  void endLine(int count) {
    if (opening.isEmpty()) {
      newlines = Math.max(newlines, count);
    }
  }

  void open(String mark) {
    opening.append(mark);
  }

  void close(String openMark, String closeMark) {
    if (!opening.isEmpty()) {
      opening.setLength(opening.length() - openMark.length());
    } else if (text.length() <= MAX_CHARS) {
      text.append(closeMark);
    }
  }

  void indent(String first, String rest) {
    margins.addLast(new Margin(first, rest));
  }

  void outdent() {
    margins.removeLast();
  }

  @Override
  public String toString() {
    return text.length() > MAX_CHARS
        ? text + "\n\n[Truncated: the rest is too large to convert.]"
        : text.toString();
  }
}
