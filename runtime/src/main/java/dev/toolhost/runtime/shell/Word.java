package dev.toolhost.runtime.shell;

import org.jspecify.annotations.Nullable;

/**
 * One word after quote removal.
 *
 * @param text with each expansion left as it was written
 * @param known how many leading characters are certain; all of them, unless the word is dynamic
 * @param dynamic it holds an expansion, so it may become any text, or several words
 * @param glob the word as a file-name pattern, if it has an unquoted wildcard
 * @param fromHome it starts with a {@code ~} that stands for the home folder
 */
public record Word(
    String text, int known, boolean dynamic, @Nullable String glob, boolean fromHome) {
  public static Word literal(String text) {
    return new Word(text, text.length(), false, null, false);
  }

  static Word unknown(String shownAs) {
    return new Word(shownAs, 0, true, null, false);
  }

  public boolean isLiteral() {
    return !dynamic && glob == null;
  }

  /** The last name of a path, as {@code rm} for {@code /bin/rm}. */
  public String baseName() {
    return text.substring(text.lastIndexOf('/') + 1);
  }

  /** What follows a prefix such as {@code --file=}. */
  Word after(int length) {
    String rest = text.substring(length);
    return !isLiteral() || rest.startsWith("~") ? unknown(rest) : literal(rest);
  }
}
