package dev.toolhost.tools.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.tools.file.Finder.Span;
import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.Lines;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Explains a failed search: shows the most similar stretch of the file, and how it differs. */
final class NearMatch {
  private static final int MARGIN_BYTES = 200;
  private static final int MAX_SHOWN_BYTES = 4_000;
  private static final int MIN_PERCENT_SHARED = 40;

  private NearMatch() {}

  static String describe(byte[] text, String wanted) {
    if (Lines.count(text, 0, Math.min(text.length, MAX_SHOWN_BYTES), '\0') > 0) {
      return "The file holds NUL bytes: it is binary, or UTF-16 with no byte order mark.";
    }
    Span near = find(text, wanted.getBytes(UTF_8));
    if (near == null) {
      return "Nothing in the file is like it. Read the file, and copy the text exactly.";
    }
    int start = Math.max(Lines.start(text, near.start()), near.start() - MARGIN_BYTES);
    start = Math.max(start, Encoding.textStart(text));
    int end = Math.min(Lines.end(text, near.end() - 1), near.end() + MARGIN_BYTES);
    String found =
        new String(text, start, Math.max(0, Math.min(end - start, MAX_SHOWN_BYTES)), UTF_8);
    StringBuilder message =
        new StringBuilder(difference(found, wanted)).append("The nearest match:");
    int number = Lines.number(text, start);
    for (String line : found.replace("\r\n", "\n").replace("\r", "\\r").lines().toList()) {
      message.append('\n').append(number++).append('\t').append(line);
    }
    return message + (end - start > MAX_SHOWN_BYTES ? "\n[The rest is not shown.]" : "");
  }

  /**
   * Slides a window over the text, and keeps the place that shares most pairs of neighbouring bytes
   * with what is wanted. White space and ASCII case are ignored.
   */
  private static @Nullable Span find(byte[] text, byte[] wanted) {
    int[] needed = new int[1 << 16];
    int width = -1;
    int pair = 0;
    for (byte next : wanted) {
      if (!isSpace(next)) {
        pair = shift(pair, next);
        needed[pair] += ++width > 0 ? 1 : 0;
      }
    }
    if (width < 1) {
      return null;
    }
    int[] spare = needed.clone();
    int[] pairs = new int[width];
    int seen = 0;
    int shared = 0;
    int best = 0;
    int bestEnd = 0;
    pair = 0;
    for (int i = 0; i < text.length && best < width; i++) {
      if (isSpace(text[i])) {
        continue;
      }
      int slot = seen % width;
      if (seen++ >= width && ++spare[pairs[slot]] > 0) {
        shared--;
      }
      pair = shift(pair, text[i]);
      pairs[slot] = pair;
      if (spare[pair]-- > 0 && ++shared > best) {
        best = shared;
        bestEnd = i + 1;
      }
    }
    return best * 100L < width * (long) MIN_PERCENT_SHARED
        ? null
        : new Span(firstShared(text, bestEnd, width, needed), bestEnd);
  }

  /** Walks back over the window that ends here, to the first pair that is wanted. */
  private static int firstShared(byte[] text, int end, int width, int[] needed) {
    int start = end - 1;
    int later = end - 1;
    for (int i = end - 2, left = width; i >= 0 && left > 0; i--) {
      if (!isSpace(text[i])) {
        if (needed[shift(shift(0, text[i]), text[later])]-- > 0) {
          start = i;
        }
        later = i;
        left--;
      }
    }
    return start;
  }

  private static int shift(int pair, byte next) {
    int folded = next >= 'A' && next <= 'Z' ? next + ('a' - 'A') : next & 0xFF;
    return ((pair << 8) | folded) & 0xFFFF;
  }

  private static boolean isSpace(byte value) {
    return value >= 0 && value <= ' ';
  }

  /** Names a difference that is hard to see. */
  private static String difference(String found, String wanted) {
    if (found.indexOf('\uFFFD') >= 0) {
      return "The file has bytes that are not UTF-8 there, shown as \uFFFD; match the text beside them. ";
    }
    if (squeezed(found).contains(squeezed(wanted))) {
      return spacing(found, wanted);
    }
    if (squeezed(found)
        .toLowerCase(Locale.ROOT)
        .contains(squeezed(wanted).toLowerCase(Locale.ROOT))) {
      return "Upper and lower case differ. ";
    }
    if (straightened(found).contains(straightened(wanted))) {
      return "One has curly quotes where the other has straight ones. ";
    }
    if (Normalizer.normalize(found, Normalizer.Form.NFC)
        .contains(Normalizer.normalize(wanted, Normalizer.Form.NFC))) {
      return "One has combining accents where the other has accented letters. ";
    }
    return Pattern.compile(" *\\d+\t").matcher(wanted).lookingAt()
        ? "Leave out the line numbers that Read adds. "
        : "";
  }

  private static String spacing(String found, String wanted) {
    if (found.replace("\r\n", "").contains("\r") && !wanted.contains("\r")) {
      return "The file has a lone carriage return, shown as \\r, which old_string needs too. ";
    }
    if (found.contains("\t") != wanted.contains("\t")) {
      return found.contains("\t")
          ? "The file has a tab where old_string has spaces. "
          : "The file has spaces where old_string has a tab. ";
    }
    return found.contains("\u00A0") != wanted.contains("\u00A0")
        ? "One has a no-break space (U+00A0) where the other has a plain one. "
        : "Only white space differs: check tabs, indents, line endings and the ends of lines. ";
  }

  private static String squeezed(String text) {
    return text.replaceAll("[\\s\\h]", "");
  }

  private static String straightened(String text) {
    return text.replaceAll("[‘’]", "'").replaceAll("[“”]", "\"");
  }
}
