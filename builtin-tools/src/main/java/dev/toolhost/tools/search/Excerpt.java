package dev.toolhost.tools.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.tools.search.regex.Bytes;

/** Turns a line into text, keeping only a window of a long one. */
final class Excerpt {
  /** How much is shown before the position of interest, which is the end of a match. */
  static final int LEAD = 300;

  private static final int WIDTH = 500;
  private static final int MAX_WHOLE = 1000;

  private Excerpt() {}

  /** The line from {@code start} to its newline at {@code end}. */
  static String of(byte[] bytes, int start, int end, int focus) {
    int stop = end > start && bytes[end - 1] == '\r' ? end - 1 : end;
    return stop - start <= MAX_WHOLE
        ? new String(bytes, start, stop - start, UTF_8)
        : window(bytes, start, stop, focus, 0).text(stop - start);
  }

  /** Part of a line, and the offsets of its ends within the line. */
  record Window(String shown, long from, long to) {
    String text(long lineLength) {
      return cut(from) + shown + cut(lineLength - to);
    }

    private static String cut(long count) {
      return count <= 0 ? "" : "[... " + count + " bytes cut ...]";
    }
  }

  /** A window on a piece of a line that is {@code passed} bytes into that line. */
  static Window window(byte[] bytes, int start, int end, int focus, long passed) {
    int from = Bytes.characterStart(bytes, start, Math.max(start, Math.min(focus, end) - LEAD));
    int to = from + WIDTH >= end ? end : Bytes.characterStart(bytes, from, from + WIDTH);
    return new Window(
        new String(bytes, from, to - from, UTF_8), passed + from - start, passed + to - start);
  }
}
