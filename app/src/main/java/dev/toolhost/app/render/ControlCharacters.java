package dev.toolhost.app.render;

import java.util.HexFormat;

/** Makes text safe for a terminal: a control character is shown, never obeyed. */
public final class ControlCharacters {
  private static final char PICTURES = '\u2400';

  private ControlCharacters() {}

  /** Keeps newlines and tabs, and reads CRLF as a newline. */
  public static String show(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\r' && text.startsWith("\n", i + 1)) {
        continue;
      }
      if (c < ' ' && c != '\n' && c != '\t') {
        shown.append((char) (PICTURES + c));
      } else if ((c >= 0x7f && c <= 0x9f) || reordersText(c)) {
        shown.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  private static boolean reordersText(char c) {
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }
}
