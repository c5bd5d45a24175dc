package dev.toolhost.tools.search.regex;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Scans byte arrays eight bytes at a time. Ranges exclude their end. */
public final class Bytes {
  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  /** Sets the high bit of each zero byte, and no other bit. */
  static long zeros(long word) {
    return ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS;
  }

  /** The first position of an ASCII character, or -1. */
  public static int indexOf(byte[] bytes, char wanted, int from, int to) {
    long spread = wanted * ONES;
    int i = from;
    for (; i < to - 7; i += 8) {
      long found = zeros(word(bytes, i) ^ spread);
      if (found != 0) {
        return i + Long.numberOfTrailingZeros(found) / 8;
      }
    }
    for (; i < to; i++) {
      if (bytes[i] == wanted) {
        return i;
      }
    }
    return -1;
  }

  public static int count(byte[] bytes, char wanted, int from, int to) {
    long spread = wanted * ONES;
    int count = 0;
    int i = from;
    for (; i < to - 7; i += 8) {
      count += Long.bitCount(zeros(word(bytes, i) ^ spread));
    }
    for (; i < to; i++) {
      count += bytes[i] == wanted ? 1 : 0;
    }
    return count;
  }

  /** The start of the line that holds a position, looking back no further than {@code from}. */
  public static int lineStart(byte[] bytes, int from, int position) {
    int i = position;
    while (i > from && bytes[i - 1] != '\n') {
      i--;
    }
    return i;
  }

  /** The start of the UTF-8 character that holds a position. */
  public static int characterStart(byte[] bytes, int from, int position) {
    int i = position;
    while (i > from && i > position - 3 && (bytes[i] & 0xC0) == 0x80) {
      i--;
    }
    return i;
  }
}
