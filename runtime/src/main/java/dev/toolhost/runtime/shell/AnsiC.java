package dev.toolhost.runtime.shell;

import org.jspecify.annotations.Nullable;

/** Decodes the inside of {@code $'...'}. */
final class AnsiC {
  private static final String NAMES = "abeEfnrtv\\'\"?";
  private static final String VALUES = "\007\b\033\033\f\n\r\t\013\\'\"?";

  private AnsiC() {}

  /** Null if the result depends on the locale or holds a NUL, at which bash cuts it short. */
  static @Nullable String decode(String body) {
    StringBuilder text = new StringBuilder();
    int at = 0;
    while (at < body.length()) {
      char c = body.charAt(at++);
      if (c != '\\' || at == body.length()) {
        text.append(c);
      } else if (NAMES.indexOf(body.charAt(at)) >= 0) {
        text.append(VALUES.charAt(NAMES.indexOf(body.charAt(at++))));
      } else {
        at = appendNumbered(body, at, text);
        if (at < 0) {
          return null;
        }
      }
    }
    return text.toString();
  }

  private static int appendNumbered(String body, int at, StringBuilder text) {
    int form = "xuU".indexOf(body.charAt(at));
    int radix = form < 0 ? 8 : 16;
    int end = form < 0 ? at : at + 1;
    int limit = Math.min(body.length(), end + (form < 0 ? 3 : 2 << form));
    long value = 0;
    while (end < limit && body.charAt(end) < 128 && Character.digit(body.charAt(end), radix) >= 0) {
      value = value * radix + Character.digit(body.charAt(end++), radix);
    }
    text.append((char) value);
    return value > 0 && value < 128 ? end : -1;
  }
}
