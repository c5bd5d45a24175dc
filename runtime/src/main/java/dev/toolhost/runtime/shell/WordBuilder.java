package dev.toolhost.runtime.shell;

/** Collects the pieces of one word, and notes which expansions they call for. */
final class WordBuilder {
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder glob = new StringBuilder();
  private int known = Integer.MAX_VALUE;
  private int firstQuote = Integer.MAX_VALUE;
  private int openBrace = -1;
  private boolean braceList;
  private boolean openBracket;
  private boolean wildcard;
  private boolean splits;

  void plain(char c) {
    if (c == '{' && openBrace < 0) {
      openBrace = text.length();
    } else if (c == '}' && braceList) {
      known = Math.min(known, openBrace);
      splits = true;
    }
    braceList |=
        openBrace >= 0 && (c == ',' || (c == '.' && text.charAt(text.length() - 1) == '.'));
    wildcard |= c == '*' || c == '?' || (c == ']' && openBracket);
    openBracket |= c == '[';
    text.append(c);
    glob.append(c);
  }

  void quoted(String piece) {
    firstQuote = Math.min(firstQuote, text.length());
    text.append(piece);
    for (int i = 0; i < piece.length(); i++) {
      char c = piece.charAt(i);
      glob.append("*?[]\\".indexOf(c) >= 0 ? "\\" : "").append(c);
    }
  }

  /** Even in quotes, {@code $@} and {@code ${a[@]}} give several words, as may {@code ${!a}}. */
  void expansion(String source, boolean quoted) {
    boolean parameter = source.startsWith("$") && !source.startsWith("$(");
    splits |= !quoted || (parameter && (source.contains("@") || source.contains("!")));
    known = Math.min(known, text.length());
    text.append(source);
  }

  Word build() {
    String word = text.toString();
    int firstNameEnd = word.indexOf('/') < 0 ? word.length() : word.indexOf('/');
    boolean tilde = word.startsWith("~") && firstQuote > firstNameEnd;
    if (tilde && firstNameEnd > 1) {
      return Word.unknown(word);
    }
    if (known != Integer.MAX_VALUE) {
      return new Word(word, wildcard ? 0 : known, true, null, tilde, splits || wildcard);
    }
    return new Word(word, word.length(), false, wildcard ? glob.toString() : null, tilde, false);
  }
}
