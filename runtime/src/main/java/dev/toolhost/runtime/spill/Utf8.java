package dev.toolhost.runtime.spill;

import java.nio.ByteBuffer;

/** Measures UTF-8 without decoding it, which would be the slowest step for a gigabyte of output. */
final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final int MAX_CONTINUATIONS = 3;

  private Utf8() {}

  /** UTF-16 units, each counted at its first byte, so a split character is counted once. */
  static long countChars(byte[] bytes, int offset, int length) {
    ByteBuffer words = ByteBuffer.wrap(bytes);
    int end = offset + length;
    int i = offset;
    while (i + 2 * Long.BYTES <= end
        && ((words.getLong(i) | words.getLong(i + Long.BYTES)) & HIGH_BITS) == 0) {
      i += 2 * Long.BYTES;
    }
    long count = (long) i - offset;
    for (; i < end; i++) {
      if (!isContinuation(bytes[i])) {
        count += (bytes[i] & 0xF8) == 0xF0 ? 2 : 1;
      }
    }
    return count;
  }

  static int boundaryAtOrAfter(byte[] bytes, int index, int end) {
    int i = index;
    while (i < end && i - index < MAX_CONTINUATIONS && isContinuation(bytes[i])) {
      i++;
    }
    return i;
  }

  private static boolean isContinuation(byte b) {
    return (b & 0xC0) == 0x80;
  }
}
