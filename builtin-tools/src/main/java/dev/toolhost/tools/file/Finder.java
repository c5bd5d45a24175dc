package dev.toolhost.tools.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Finds one text in another, in linear time whatever they hold (Knuth, Morris and Pratt). */
final class Finder {
  /** A match, which leaves out its end. */
  record Span(int start, int end) {}

  private final byte[] pattern;
  private final boolean anyEnding;
  private final int[] fallback;

  /** A line feed matches CRLF too, unless the wanted text has a carriage return of its own. */
  Finder(String wanted) {
    pattern = wanted.getBytes(UTF_8);
    anyEnding = wanted.indexOf('\r') < 0;
    fallback = new int[pattern.length];
    for (int i = 1, matched = 0; i < pattern.length; i++) {
      matched = advance(matched, pattern[i]);
      fallback[i] = matched;
    }
  }

  @Nullable Span find(byte[] text, int from) {
    byte first = pattern[0];
    int matched = 0;
    for (int i = from; i < text.length; i++) {
      if ((matched == 0 && text[i] != first) || isSkipped(text, i)) {
        continue;
      }
      matched = advance(matched, text[i]);
      if (matched == pattern.length) {
        return new Span(startOf(text, i + 1), i + 1);
      }
    }
    return null;
  }

  /** The next match after this one's start, which may overlap it. */
  @Nullable Span findOther(byte[] text, Span match) {
    return find(text, match.start() + (isSkipped(text, match.start()) ? 2 : 1));
  }

  private int advance(int soFar, byte next) {
    int matched = soFar;
    while (matched > 0 && pattern[matched] != next) {
      matched = fallback[matched - 1];
    }
    return pattern[matched] == next ? matched + 1 : 0;
  }

  private int startOf(byte[] text, int end) {
    int start = end;
    for (int i = 0; i < pattern.length; i++) {
      start--;
      if (start > 0 && isSkipped(text, start - 1)) {
        start--;
      }
    }
    return start;
  }

  private boolean isSkipped(byte[] text, int index) {
    return text[index] == '\r' && anyEnding && index + 1 < text.length && text[index + 1] == '\n';
  }
}
