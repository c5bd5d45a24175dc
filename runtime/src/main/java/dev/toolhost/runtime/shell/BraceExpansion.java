package dev.toolhost.runtime.shell;

import dev.toolhost.api.glob.Braces;
import java.util.List;

/** Brace expansion, for the plain lists that people type, such as {@code cp a{,.bak}}. */
final class BraceExpansion {
  private static final int MAX_WORDS = 64;

  // Expanding a longer word or script could take many times its size.
  private static final int MAX_WORD_LENGTH = 500;
  private static final int MAX_SCRIPT_LENGTH = 10_000;

  private BraceExpansion() {}

  /**
   * The words that bash makes of the one just read. One with quotes, other expansions or a range
   * stays unknown.
   */
  static List<Word> of(Word word, int start, WordReader in) {
    if (!word.dynamic()
        || in.at - start > MAX_WORD_LENGTH
        || in.text.length() > MAX_SCRIPT_LENGTH) {
      return List.of(word);
    }
    String written = in.text.substring(start, in.at);
    List<String> texts = isPlain(written) ? Braces.expand(written, MAX_WORDS) : null;
    // A word that vanishes still ends the assignments: in "{,} x=/a" the program is x=/a.
    return texts == null || String.join("", texts).isEmpty()
        ? List.of(word)
        : texts.stream().filter(text -> !text.isEmpty()).map(BraceExpansion::unquoted).toList();
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if ("'\"\\$`(".indexOf(text.charAt(i)) >= 0) {
        return false;
      }
    }
    return true;
  }

  private static Word unquoted(String text) {
    WordBuilder word = new WordBuilder();
    for (int i = 0; i < text.length(); i++) {
      word.plain(text.charAt(i));
    }
    return word.build();
  }
}
