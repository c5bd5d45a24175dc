package dev.toolhost.api;

/** Cuts text for a message or a log, never through a character. */
public final class Shortened {
  private Shortened() {}

  /** The text if it fits in {@code limit} chars, or else what does fit and then the mark. */
  public static String to(String text, int limit, String mark) {
    return text.length() <= limit ? text : text.substring(0, end(text, limit)) + mark;
  }

  /** The same, with a mark that counts what was cut. */
  public static String counted(String text, int limit) {
    return text.length() <= limit
        ? text
        : to(text, limit, " [" + (text.length() - end(text, limit)) + " more characters were cut]");
  }

  private static int end(String text, int limit) {
    return text.offsetByCodePoints(limit + 1, -1);
  }
}
