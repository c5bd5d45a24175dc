package dev.toolhost.runtime.shell;

/** Reads words by bash's own rules of quoting and expansion. */
final class WordReader {
  private static final String METACHARACTERS = " \t\n;&|()<>";
  private static final String DIGITS = "0123456789";
  private static final int MAX_NESTING = 32;

  /** Hears of the code inside words. */
  interface Listener {
    /** Takes the script in the parentheses of the substitution at this offset; returns its end. */
    int substitution(int start);

    void backquoted(String script);

    /** Bash evaluates a variable's value here, which can run what the value holds. */
    void evaluates(String source);

    /** A variable is expanded. */
    void variable();

    void malformed();
  }

  final String text;
  int at;
  private final Listener listener;
  private int nesting;

  WordReader(String text, Listener listener) {
    this.text = text;
    this.listener = listener;
  }

  static boolean isNameCharacter(char c) {
    return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
  }

  boolean atEnd() {
    return at >= text.length();
  }

  /** The next character, past any line continuations; a newline at the end of the text. */
  char peek() {
    while (text.startsWith("\\\n", at)) {
      at += 2;
    }
    return atEnd() ? '\n' : text.charAt(at);
  }

  boolean take(String expected) {
    int start = at;
    for (int i = 0; i < expected.length(); i++) {
      if (peek() != expected.charAt(i) || atEnd()) {
        at = start;
        return false;
      }
      at++;
    }
    return true;
  }

  void skipBlanks() {
    while (peek() == ' ' || peek() == '\t') {
      at++;
    }
  }

  boolean atWord() {
    return METACHARACTERS.indexOf(peek()) < 0
        || text.startsWith("<(", at)
        || text.startsWith(">(", at);
  }

  Word word() {
    WordBuilder word = new WordBuilder();
    while (atWord()) {
      int start = at;
      char c = text.charAt(at++);
      switch (c) {
        case '\\' -> word.quoted(atEnd() ? "\\" : text.substring(at, ++at));
        case '\'' -> word.quoted(until('\'', false));
        case '"' -> expandable(word, '"');
        case '$' -> dollar(word, false);
        case '`' -> backquote(word, false);
        case '<', '>' -> {
          at = listener.substitution(start);
          word.expansion(text.substring(start, at), true);
        }
        default -> word.plain(c);
      }
    }
    return word.build();
  }

  /** Finds the code in the body of a here-document whose delimiter is not quoted. */
  void hereDocument(int start, int end) {
    int resume = at;
    at = start;
    while (at < end) {
      expandableStep(new WordBuilder(), false);
    }
    if (at > end) {
      listener.malformed();
    }
    at = resume;
  }

  /** Reads to the bracket that closes those already open. Anything but numbers is evaluated. */
  void arithmetic(int start, int open) {
    boolean numbersOnly = true;
    int depth = open;
    while (depth > 0 && !atEnd()) {
      char c = text.charAt(at);
      depth += "([".indexOf(c) >= 0 ? 1 : ")]".indexOf(c) >= 0 ? -1 : 0;
      numbersOnly &= "0123456789 +-*/%()<>=!&|^~?:,]".indexOf(c) >= 0;
      // Without a double bracket at the end, this was a subshell after all.
      if (open == 2 && depth == 1 && c == ')' && !text.startsWith("))", at)) {
        listener.malformed();
      }
      expandableStep(new WordBuilder(), false);
    }
    if (depth > 0) {
      listener.malformed();
    } else if (!numbersOnly) {
      listener.evaluates(text.substring(start, at));
    }
  }

  private void expandable(WordBuilder word, char closer) {
    word.quoted("");
    while (peek() != closer && !atEnd()) {
      expandableStep(word, true);
    }
    close();
  }

  private void expandableStep(WordBuilder word, boolean inQuotes) {
    char c = text.charAt(at++);
    if (c == '$') {
      dollar(word, true);
    } else if (c == '`') {
      backquote(word, inQuotes);
    } else if (c == '\\' && !atEnd() && "$`\"\\".indexOf(text.charAt(at)) >= 0) {
      word.quoted(text.substring(at, ++at));
    } else {
      word.quoted(String.valueOf(c));
    }
  }

  private void dollar(WordBuilder word, boolean quoted) {
    int start = at - 1;
    char c = peek();
    if (++nesting > MAX_NESTING) {
      listener.malformed();
    } else if (!quoted && take("'")) {
      String decoded = AnsiC.decode(until('\'', true));
      if (decoded == null) {
        word.expansion(text.substring(start, at), true);
      } else {
        word.quoted(decoded);
      }
    } else if (!quoted && take("\"")) {
      expandable(word, '"');
    } else if (expansion(c, start, quoted)) {
      word.expansion(text.substring(start, at), quoted);
    } else {
      word.quoted("$");
    }
    nesting--;
  }

  /** Reads what follows a dollar sign; false if that is no expansion. */
  private boolean expansion(char c, int start, boolean quoted) {
    if (take("((") || take("[")) {
      arithmetic(start, c == '(' ? 2 : 1);
    } else if (c == '(') {
      at = listener.substitution(at - 1);
    } else if (take("{")) {
      parameter(start, quoted);
    } else if ("@*#?-$!".indexOf(c) >= 0) {
      at++;
    } else if (isNameCharacter(c)) {
      skipName();
      listener.variable();
    } else {
      return false;
    }
    return true;
  }

  private void parameter(int start, boolean quoted) {
    listener.variable();
    // Since bash 5.3 these start a command substitution.
    if (" \t\n|".indexOf(peek()) >= 0) {
      listener.malformed();
    }
    take("#");
    boolean named = skipName() || take("@") || take("*") || take("?");
    if (take("[")) {
      named &= (take("@") || take("*") || skipAll(DIGITS)) && take("]");
    }
    boolean plain =
        take(":")
            ? "-+?".indexOf(peek()) >= 0 || (skipAll(DIGITS + ": -") && peek() == '}')
            : "}-+?#%/^,".indexOf(peek()) >= 0;
    parameterOperand(quoted);
    if (!named || !plain) {
      listener.evaluates(text.substring(start, at));
    }
  }

  private void parameterOperand(boolean quoted) {
    WordBuilder ignored = new WordBuilder();
    while (peek() != '}' && !atEnd()) {
      char c = text.charAt(at);
      if (take("\"")) {
        expandable(ignored, '"');
      } else if (c == '\\') {
        at = Math.min(at + 2, text.length());
      } else if (!quoted && text.charAt(at - 1) != '$' && take("'")) {
        until('\'', false);
      } else {
        // What these mean here depends on the operator and on the quotes outside.
        if (c == '\'' || (c == '(' && "<>\n".indexOf(text.charAt(at - 1)) >= 0)) {
          listener.malformed();
        }
        expandableStep(ignored, quoted);
      }
    }
    close();
  }

  private boolean skipAll(String characters) {
    int start = at;
    while (characters.indexOf(peek()) >= 0) {
      at++;
    }
    return at > start;
  }

  private boolean skipName() {
    boolean any = false;
    while (isNameCharacter(peek())) {
      at++;
      any = true;
    }
    return any;
  }

  private void backquote(WordBuilder word, boolean inQuotes) {
    int start = at - 1;
    String body = until('`', true);
    StringBuilder script = new StringBuilder();
    for (int i = 0; i < body.length(); i++) {
      if (body.charAt(i) == '\\'
          && i + 1 < body.length()
          && (inQuotes ? "$`\\\"" : "$`\\").indexOf(body.charAt(i + 1)) >= 0) {
        i++;
      }
      script.append(body.charAt(i));
    }
    listener.backquoted(script.toString());
    word.expansion(text.substring(start, at), inQuotes);
  }

  private String until(char closer, boolean escapes) {
    int start = at;
    while (!atEnd() && text.charAt(at) != closer) {
      at = Math.min(text.length(), at + (escapes && text.charAt(at) == '\\' ? 2 : 1));
    }
    String body = text.substring(start, at);
    close();
    return body;
  }

  private void close() {
    if (atEnd()) {
      listener.malformed();
    } else {
      at++;
    }
  }
}
