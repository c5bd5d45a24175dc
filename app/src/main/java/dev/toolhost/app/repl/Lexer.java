package dev.toolhost.app.repl;

import java.util.ArrayList;
import java.util.List;

/** Reads one {@link Statement}. */
final class Lexer {
  private final String text;
  private int at;
  private String unclosed = "";

  Lexer(String text, int from) {
    this.text = text;
    this.at = from;
  }

  Statement statement() {
    List<Statement.Word> words = new ArrayList<>();
    while (skipBlanks(words.isEmpty())) {
      if (words.isEmpty() && text.charAt(at) == '!') {
        String command = text.substring(at);
        words.add(new Statement.Word(command, at, text.length(), command.length(), false));
        return new Statement(
            words, text.length(), command.matches("(?s).*(?<!\\\\)\\\\") ? "a continued line" : "");
      }
      if (words.isEmpty() && text.charAt(at) == '#') {
        int lineEnd = text.indexOf('\n', at);
        at = lineEnd < 0 ? text.length() : lineEnd;
      } else {
        words.add(word());
      }
    }
    return new Statement(words, at, unclosed);
  }

  /** False at the end of the statement: a newline, unless JSON follows it. */
  private boolean skipBlanks(boolean beforeFirstWord) {
    boolean newline = false;
    while (at < text.length()) {
      if (text.startsWith("\\\n", at)) {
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
    while (at < text.length() && !isBlank(text.charAt(at))) {
      char c = text.charAt(at);
      if (opensJson(start)) {
        boolean first = at == start;
        json(word);
        objectEnd = first ? at : -1;
      } else if (c == '\'' || c == '"' || text.startsWith("$'", at)) {
        bare = Math.min(bare, word.length());
        quoted(word);
      } else if (c == '\\') {
        escaped(word, " \t'\"\\");
      } else {
        word.append(text.charAt(at++));
      }
    }
    return new Statement.Word(
        word.toString(), start, at, Math.min(bare, word.length()), objectEnd == at);
  }

  private void quoted(StringBuilder word) {
    char opener = text.charAt(at);
    char closer = opener == '"' ? '"' : '\'';
    at += opener == '$' ? 2 : 1;
    while (at < text.length() && text.charAt(at) != closer) {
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
    if (at == text.length()) {
      unclosed = "a continued line";
    } else if (text.charAt(at) == '\n') {
      at++;
    } else {
      word.append(escapable.indexOf(text.charAt(at)) >= 0 ? text.charAt(at++) : '\\');
    }
  }

  /** A glob such as <code>{a,b}</code>, or a pattern such as {@code [a-z]}, is not JSON. */
  private boolean opensJson(int wordStart) {
    char c = text.charAt(at);
    if (c != '{' && c != '[') {
      return false;
    }
    boolean startsValue = at > wordStart && text.indexOf('=', wordStart) == at - 1;
    if (startsValue && text.startsWith(":=", at - 2)) {
      return true;
    }
    return (at == wordStart || startsValue)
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
    } while (depth > 0 && at < text.length());
    word.append(text, start, at);
    unclosed = depth > 0 ? Statement.JSON : "";
  }

  private static boolean isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
  }
}
