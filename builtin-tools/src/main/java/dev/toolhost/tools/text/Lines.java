package dev.toolhost.tools.text;

/** Finds lines in UTF-8 bytes. A line ends with, and includes, its line feed. */
public final class Lines {
  private Lines() {}

  /** The start of the line that holds this position. */
  public static int start(byte[] text, int position) {
    int start = position;
    while (start > 0 && text[start - 1] != '\n') {
      start--;
    }
    return start;
  }

  /** The end of the line that holds this position. */
  public static int end(byte[] text, int position) {
    for (int i = position; i < text.length; i++) {
      if (text[i] == '\n') {
        return i + 1;
      }
    }
    return text.length;
  }

  /** How many times a byte occurs in a range. */
  public static int count(byte[] text, int from, int to, char wanted) {
    int count = 0;
    for (int i = from; i < to; i++) {
      if (text[i] == wanted) {
        count++;
      }
    }
    return count;
  }

  /** The number, from 1, of the line that holds this position. */
  public static int number(byte[] text, int position) {
    return count(text, 0, position, '\n') + 1;
  }
}
