package dev.toolhost.tools.search.regex;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds matches in UTF-8, for one thread. A bad byte reads as U+FFFD, and CRLF reads as one newline
 * unless the pattern names a carriage return. An interrupt ends a slow search with a {@code
 * CancellationException}.
 */
public final class Finder {
  /** Where one match lies. */
  public record Span(int start, int end) {}

  private static final int BAD_BYTE = 0xFFFD;

  private final Automaton forward;
  private final Automaton backward;
  private final Needle[] needles;
  private final int[] needleAt;
  private final boolean seesReturns;
  private byte[] text = new byte[0];
  private int end;
  private int state;
  private int width;

  Finder(Automaton forward, Automaton backward, List<Needle> needles, boolean seesReturns) {
    this.forward = forward;
    this.backward = backward;
    this.needles = needles.toArray(new Needle[0]);
    this.needleAt = new int[needles.size()];
    this.seesReturns = seesReturns;
  }

  /** Sets the text. Successive searches of it must not move backward. */
  public void reset(byte[] newText, int length) {
    text = newText;
    end = length;
    Arrays.fill(needleAt, -1);
  }

  /**
   * In a text of whole lines, each with its newline, finds the next line that matches.
   *
   * @param from the start of a line
   * @return the first position at which a match ends, or -1
   */
  public int findInLines(int from) {
    if (needles.length == 0) {
      startLine();
      return continueLine(from, end);
    }
    int line = from;
    for (int hit = nextNeedle(line); hit < end; hit = nextNeedle(line)) {
      int start = Bytes.lineStart(text, line, hit);
      line = Bytes.indexOf(text, '\n', hit, end) + 1;
      startLine();
      int found = continueLine(start, line);
      if (found >= 0) {
        return found;
      }
    }
    return -1;
  }

  private int nextNeedle(int from) {
    int nearest = end;
    for (int i = 0; i < needles.length; i++) {
      if (needleAt[i] < from) {
        needleAt[i] = needles[i].find(text, from, end);
      }
      nearest = Math.min(nearest, needleAt[i]);
    }
    return nearest;
  }

  /** Begins a line that {@link #continueLine} will be given piece by piece. */
  public void startLine() {
    state = forward.start(Node.Side.NEWLINE);
  }

  /** The first position in this piece at which a match ends, or -1. Cut between characters. */
  public int continueLine(int from, int to) {
    for (int i = followKnownMoves(from, to); i < to; i = followKnownMoves(i + width, to)) {
      state = forward.move(state, characterAt(i));
      if (state < 0) {
        return i;
      }
    }
    return -1;
  }

  private int followKnownMoves(int from, int to) {
    byte[] bytes = text;
    int[] moves = forward.moves();
    int current = state;
    int i = from;
    for (; i < to; i++) {
      int b = bytes[i];
      int next = b < 0 ? 0 : moves[current + b];
      if (next <= 0) {
        break;
      }
      current = next;
    }
    state = current;
    return i;
  }

  /** In a whole text, finds the leftmost match that starts at or after a position. */
  public @Nullable Span findSpan(int from) {
    if (needles.length > 0 && nextNeedle(from) == end) {
      return null;
    }
    int matchEnd = -1;
    state = forward.start(Node.Side.of(characterBefore(from)));
    int i = from;
    while (i <= end && !forward.isDead(state)) {
      // Once a match is known the automaton can die, which the fast loop would not notice.
      i = matchEnd < 0 ? followKnownMoves(i, end) : i;
      int move = forward.move(state, characterAt(i));
      matchEnd = move < 0 ? i : matchEnd;
      state = Math.abs(move);
      i += width;
    }
    return matchEnd < 0 ? null : new Span(startOfMatch(from, matchEnd), matchEnd);
  }

  private int startOfMatch(int from, int matchEnd) {
    int start = matchEnd;
    int current = backward.start(Node.Side.of(characterAt(matchEnd)));
    for (int i = matchEnd; i >= from && !backward.isDead(current); i -= width) {
      int move = backward.move(current, characterBefore(i));
      start = move < 0 ? i : start;
      current = Math.abs(move);
    }
    return start;
  }

  /** Also sets {@link #width} to the number of bytes that it takes. */
  private int characterAt(int i) {
    width = 1;
    if (i == end) {
      return Automaton.EDGE;
    }
    if (isCrlf(i)) {
      width = 2;
      return '\n';
    }
    return text[i] >= 0 ? text[i] : wideCharacterAt(i);
  }

  private int wideCharacterAt(int i) {
    int length = Integer.numberOfLeadingZeros(~text[i] & 0xFF) - 24;
    if (length < 2 || length > 4 || i + length > end) {
      return BAD_BYTE;
    }
    int c = text[i] & (0x7F >> length);
    for (int k = 1; k < length; k++) {
      if ((text[i + k] & 0xC0) != 0x80) {
        return BAD_BYTE;
      }
      c = c << 6 | (text[i + k] & 0x3F);
    }
    if (c < 128 || c > Character.MAX_CODE_POINT) {
      return BAD_BYTE;
    }
    width = length;
    return c;
  }

  private int characterBefore(int i) {
    if (i == 0) {
      width = 1;
      return Automaton.EDGE;
    }
    int start = i > 1 && isCrlf(i - 2) ? i - 2 : Bytes.characterStart(text, 0, i - 1);
    int c = characterAt(start);
    if (start + width >= i) {
      return c;
    }
    width = 1;
    return BAD_BYTE;
  }

  private boolean isCrlf(int i) {
    return text[i] == '\r' && !seesReturns && i + 1 < end && text[i + 1] == '\n';
  }
}
