package dev.toolhost.runtime.shell;

import org.jspecify.annotations.Nullable;

/**
 * One word after quote removal.
 *
 * @param text with each expansion left as it was written
 * @param known how many leading characters are certain; all of them, unless the word is dynamic
 * @param dynamic it holds an expansion, so it may become any text
 * @param glob the word as a file-name pattern, if it has an unquoted wildcard
 * @param fromHome it starts with a {@code ~} that stands for the home folder
 * @param splits an expansion in it may make several words of it, or none
 */
public record Word(
    String text,
    int known,
    boolean dynamic,
    @Nullable String glob,
    boolean fromHome,
    boolean splits) {
  static final Word HOME = new Word("~", 1, false, null, true, false);

  public static Word literal(String text) {
    return new Word(text, text.length(), false, null, false, false);
  }

  static Word unknown(String shownAs) {
    return new Word(shownAs, 0, true, null, false, true);
  }

  public boolean isLiteral() {
    return !dynamic && glob == null;
  }

  /** The last name of a path, as {@code rm} for {@code /bin/rm}. */
  public String baseName() {
    return text.substring(text.lastIndexOf('/') + 1);
  }

  /** A process substitution, which names no file. */
  public boolean isPipe() {
    return dynamic && !splits && known == 0 && (text.startsWith("<(") || text.startsWith(">("));
  }

  /** This folder with {@code /.} added, which to cp means all that it holds. */
  Word contents() {
    return new Word(
        text + "/.",
        dynamic ? known : known + 2,
        dynamic,
        glob == null ? null : glob + "/.",
        fromHome,
        splits);
  }

  /** What follows a prefix such as {@code --file=}. */
  Word after(int length) {
    String rest = text.substring(length);
    return !isLiteral() || rest.startsWith("~") ? unknown(rest) : literal(rest);
  }
}
