package dev.toolhost.tools.search.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;

/** A run of bytes to look for. Two of its rarest bytes are tried at eight positions at once. */
final class Needle {
  /** Roughly the commonest first, in source code and prose. */
  private static final String COMMON =
      " etarinos\tlcdu_p0m,f.h)(g*/b=;1x-v\"ywESTACRI2kN:LODP{}MF>'<3B4U86G5H9V7[]&";

  private static final int CASE_BIT = 0x20;

  private final byte[] value;
  private final byte[] caseBits;
  private final int first;
  private final int second;

  /** Any literal that ignores case must be ASCII, or have no other case. */
  Needle(List<Node.Literal> literals) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ByteArrayOutputStream bits = new ByteArrayOutputStream();
    for (Node.Literal literal : literals) {
      int c = literal.codePoint();
      int bit = literal.anyCase() && c < 128 && Character.isLetter(c) ? CASE_BIT : 0;
      for (byte b : Character.toString(c | bit).getBytes(UTF_8)) {
        bytes.write(b);
        bits.write(bit);
      }
    }
    value = bytes.toByteArray();
    caseBits = bits.toByteArray();
    first = rarest(-1);
    second = rarest(first);
  }

  private int rarest(int taken) {
    int best = 0;
    int bestRarity = Integer.MIN_VALUE;
    for (int i = 0; i < value.length; i++) {
      // Neighbouring bytes tend to occur together, so they tell less than distant ones.
      int rarity = rarity(value[i]) - (taken >= 0 && Math.abs(i - taken) == 1 ? 8 : 0);
      if (i != taken && rarity > bestRarity) {
        best = i;
        bestRarity = rarity;
      }
    }
    return best;
  }

  private static int rarity(byte b) {
    boolean leadsCharacter = (b & 0xC0) == 0xC0;
    int rank = leadsCharacter ? 0 : COMMON.indexOf(b);
    return rank < 0 ? COMMON.length() : rank;
  }

  /** Grows as the needle becomes less likely to occur by chance. */
  int selectivity() {
    int sum = 0;
    for (byte b : value) {
      sum += 20 + rarity(b);
    }
    return Math.min(sum, 400);
  }

  /** The first occurrence that lies wholly in the range, or {@code to}. */
  int find(byte[] text, int from, int to) {
    int last = to - value.length;
    int i = nextCandidates(text, from, last - 6);
    while (i <= last) {
      for (int stop = Math.min(i + 7, last); i <= stop; i++) {
        if ((text[i + first] | caseBits[first]) == value[first] && isAt(text, i)) {
          return i;
        }
      }
      i = nextCandidates(text, i, last - 6);
    }
    return to;
  }

  /** Passes blocks of eight positions at which the two rare bytes do not both fit. */
  private int nextCandidates(byte[] text, int from, int to) {
    int a = first;
    int b = second;
    long valueA = (value[a] & 0xFF) * Bytes.ONES;
    long valueB = (value[b] & 0xFF) * Bytes.ONES;
    long caseA = caseBits[a] * Bytes.ONES;
    long caseB = caseBits[b] * Bytes.ONES;
    int i = from;
    for (; i < to; i += 8) {
      long misfit =
          ((Bytes.word(text, i + a) | caseA) ^ valueA)
              | ((Bytes.word(text, i + b) | caseB) ^ valueB);
      if (((misfit - Bytes.ONES) & ~misfit & Bytes.HIGH_BITS) != 0) {
        break;
      }
    }
    return i;
  }

  private boolean isAt(byte[] text, int at) {
    for (int i = 0; i < value.length; i++) {
      if ((text[at + i] | caseBits[i]) != value[i]) {
        return false;
      }
    }
    return true;
  }
}
