package dev.toolhost.app.repl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Reads one {@link Statement}. */
final class Lexer {
  private static final String CONTINUED_LINE = "a continued line";

  private final CharSequence text;
  private final BooleanSupplier addLine;
  private int at;
  private String unclosed = "";

  /**
   * @param addLine asked where the text ends inside a statement. It adds a newline and a line to
   *     the text, or says that there is none
   */
  Lexer(CharSequence text, int from, BooleanSupplier addLine) {
    this.text = text;
    this.addLine = addLine;
    this.at = from;
  }

  Statement statement() {
    List<Statement.Word> words = new ArrayList<>();
    while (skipBlanks(words.isEmpty())) {
      if (words.isEmpty() && text.charAt(at) == '!') {
        return shellCommand();
      }
      if (words.isEmpty() && text.charAt(at) == '#') {
        while (at < text.length() && text.charAt(at) != '\n') {
          at++;
        }
      } else {
        words.add(word());
      }
    }
    return new Statement(words, at, unclosed);
  }

  private Statement shellCommand() {
    int start = at;
    while (at < text.length()) {
      if (text.charAt(at++) == '\\') {
        if (continuesTo(at)) {
          at++;
        } else {
          unclosed = CONTINUED_LINE;
        }
      }
    }
    String command = text.subSequence(start, at).toString();
    return new Statement(
        List.of(new Statement.Word(command, start, at, command.length(), false)), at, unclosed);
  }

  /** Whether there is a character here, in a place where the statement cannot end. */
  private boolean continuesTo(int index) {
    return index < text.length() || addLine.getAsBoolean();
  }

  private boolean isAt(int index, char wanted) {
    return index < text.length() && text.charAt(index) == wanted;
  }

  /** False at the end of the statement: a newline, unless JSON follows it. */
  private boolean skipBlanks(boolean beforeFirstWord) {
    boolean newline = false;
    while (at < text.length()) {
      if (isAt(at, '\\') && continuesTo(at + 1) && isAt(at + 1, '\n')) {
        at += 2;
      } else if (isBlank(text.charAt(at))) {
        newline |= text.charAt(at++) == '\n';
      } else {
        return beforeFirstWord || !newline || opensObject();
      }
    }
    return false;
  }

  private Statement.Word word() {
    int start = at;
    StringBuilder word = new StringBuilder();
    int bare = Integer.MAX_VALUE;
    int objectEnd = -1;
    int valueStart = -1;
    while (at < text.length() && !isBlank(text.charAt(at))) {
      char c = text.charAt(at);
      if (opensJson(start, valueStart)) {
        boolean first = at == start;
        json(word);
        objectEnd = first ? at : -1;
      } else if (c == '\'' || c == '"' || (c == '$' && isAt(at + 1, '\''))) {
        bare = Math.min(bare, word.length());
        quoted(word);
      } else if (c == '\\') {
        escaped(word, " \t'\"\\");
      } else {
        word.append(text.charAt(at++));
        if (c == '=' && valueStart < 0) {
          valueStart = at;
        }
      }
    }
    return new Statement.Word(
        word.toString(), start, at, Math.min(bare, word.length()), objectEnd == at);
  }

  private void quoted(StringBuilder word) {
    char opener = text.charAt(at);
    char closer = opener == '"' ? '"' : '\'';
    at += opener == '$' ? 2 : 1;
    while (continuesTo(at) && text.charAt(at) != closer) {
      if (text.charAt(at) != '\\' || opener == '\'') {
        word.append(text.charAt(at++));
      } else if (opener == '$'
          && at + 1 < text.length()
          && "ntr".indexOf(text.charAt(at + 1)) >= 0) {
        word.append("\n\t\r".charAt("ntr".indexOf(text.charAt(at + 1))));
        at += 2;
      } else {
        escaped(word, opener == '$' ? "'\"\\" : "\"\\$`");
      }
    }
    if (at < text.length()) {
      at++;
    } else {
      unclosed = "a quote";
    }
  }

  private void escaped(StringBuilder word, String escapable) {
    at++;
    if (!continuesTo(at)) {
      unclosed = CONTINUED_LINE;
    } else if (text.charAt(at) == '\n') {
      at++;
    } else {
      word.append(escapable.indexOf(text.charAt(at)) >= 0 ? text.charAt(at++) : '\\');
    }
  }

  /** A glob such as <code>{a,b}</code>, or a pattern such as {@code [a-z]}, is not JSON. */
  private boolean opensJson(int wordStart, int valueStart) {
    char c = text.charAt(at);
    if (c != '{' && c != '[') {
      return false;
    }
    if (at == valueStart && at - 2 >= wordStart && isAt(at - 2, ':')) {
      return true;
    }
    return (at == wordStart || at == valueStart)
        && (opensObject() || (c == '[' && "\"{".indexOf(nextVisible()) >= 0));
  }

  private boolean opensObject() {
    return text.charAt(at) == '{' && "\"}\n".indexOf(nextVisible()) >= 0;
  }

  /** A newline stands for the end of the text. */
  private char nextVisible() {
    int next = at + 1;
    while (next < text.length() && isBlank(text.charAt(next))) {
      next++;
    }
    return next < text.length() ? text.charAt(next) : '\n';
  }

  /** Copies up to the bracket that closes this one. */
  private void json(StringBuilder word) {
    int start = at;
    int depth = 0;
    boolean inString = false;
    do {
      char c = text.charAt(at++);
      if (c == '"') {
        inString = !inString;
      } else if (inString) {
        at = Math.min(text.length(), c == '\\' ? at + 1 : at);
      } else if (c == '{' || c == '[') {
        depth++;
      } else if (c == '}' || c == ']') {
        depth--;
      }
    } while (depth > 0 && continuesTo(at));
    word.append(text, start, at);
    unclosed = depth > 0 ? Statement.JSON : "";
  }

  private static boolean isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
  }
}
