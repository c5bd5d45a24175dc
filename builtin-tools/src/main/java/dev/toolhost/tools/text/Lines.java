package dev.toolhost.tools.text;

import java.nio.ByteBuffer;

/** Finds lines in UTF-8 bytes. A line ends with, and includes, its line feed. */
public final class Lines {
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F * EACH_BYTE;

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

  /** How many times an ASCII character occurs in a range. It looks at eight bytes at once. */
  public static int count(byte[] text, int from, int to, char wanted) {
    ByteBuffer words = ByteBuffer.wrap(text);
    int count = 0;
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long differences = words.getLong(i) ^ (wanted * EACH_BYTE);
      // Sets the top bit of each byte that is zero, then sums those bits into the top byte.
      long equal = ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
      count += (int) (((equal >>> 7) * EACH_BYTE) >>> 56);
    }
    for (; i < to; i++) {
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
