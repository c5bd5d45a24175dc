package dev.toolhost.app.render;

import java.util.HexFormat;

/** Makes text safe for a terminal: a control character is shown, never obeyed. */
public final class ControlCharacters {
  private static final char PICTURES = '\u2400';

  private ControlCharacters() {}

  /** Keeps newlines and tabs, and reads CRLF as a newline. */
  public static String show(String text) {
    return escape(text.replace("\r\n", "\n"), false);
  }

  /** For text that someone must judge: also shows carriage returns, and whatever takes no room. */
  public static String reveal(String text) {
    return escape(text, true);
  }

  /** Like {@link #reveal}, and shows newlines and tabs too. */
  public static String oneLine(String text) {
    return reveal(text)
        .replace('\n', (char) (PICTURES + '\n'))
        .replace('\t', (char) (PICTURES + '\t'));
  }

  private static String escape(String text, boolean invisibleToo) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if (c < ' ' && c != '\n' && c != '\t') {
        shown.append((char) (PICTURES + c));
      } else if ((c >= 0x7f && c <= 0x9f) || reordersText(c) || (invisibleToo && isInvisible(c))) {
        for (char unit : Character.toChars(c)) {
          shown.append("\\u").append(HexFormat.of().toHexDigits(unit));
        }
      } else {
        shown.appendCodePoint(c);
      }
    }
    return shown.toString();
  }

  private static boolean reordersText(int c) {
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }

  private static boolean isInvisible(int c) {
    return switch (Character.getType(c)) {
      case Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE ->
          true;
      default -> isBlankMark(c);
    };
  }

  /**
   * Hangul fillers, the grapheme joiner, and all variation selectors but the two that emoji use.
   */
  private static boolean isBlankMark(int c) {
    return c == 0x34f
        || c == 0x115f
        || c == 0x1160
        || c == 0x3164
        || c == 0xffa0
        || (c >= 0xfe00 && c <= 0xfe0d)
        || (c >= 0xe0100 && c <= 0xe01ef);
  }
}
