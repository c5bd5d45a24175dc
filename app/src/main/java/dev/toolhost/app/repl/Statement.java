package dev.toolhost.app.repl;

import java.util.List;

/**
 * One command of the REPL, split into words much as a shell would. Nothing is expanded, a backslash
 * that escapes nothing is kept, and JSON needs no quotes.
 *
 * @param end where the next statement of the text starts
 * @param unclosed what the text ended inside of, such as a quote; empty if it is complete
 */
record Statement(List<Word> words, int end, String unclosed) {
  static final String JSON = "JSON";
  private static final String SHELL_SIGNS = "`$&|;<>(){}\\[\\]*?#";

  /**
   * A word, and its place in the text.
   *
   * @param bare how many characters at its start were written without quotes
   * @param isObject whether it is a JSON object and nothing else
   */
  record Word(String text, int start, int end, int bare, boolean isObject) {}

  /** The statement that starts at this index. A {@code !} command takes the rest of the text. */
  static Statement read(String text, int from) {
    return new Lexer(text, from, () -> false).statement();
  }

  /** The last statement of the text, which is the one being typed. */
  static Statement last(String text) {
    Statement statement = read(text, 0);
    while (statement.end() < text.length()) {
      statement = read(text, statement.end());
    }
    return statement;
  }

  /** The part of the text from the first of these words to the last, with its quotes and spaces. */
  static String asTyped(List<Word> words, String text) {
    return text.substring(words.get(0).start(), words.get(words.size() - 1).end());
  }

  /** The first word, or nothing. */
  String head() {
    return words.isEmpty() ? "" : words.get(0).text();
  }

  List<Word> arguments() {
    return words.isEmpty() ? words : words.subList(1, words.size());
  }

  boolean isComplete() {
    return unclosed.isEmpty();
  }

  /** How to type the text as one word of a {@code !} command, which Bash reads. */
  static String escapeForShell(String text) {
    return text.replaceAll("[\\\\ '\"" + SHELL_SIGNS + "]", "\\\\$0");
  }

  /** Removes those backslashes of {@link #escapeForShell} that reading a statement keeps. */
  static String unescapeForShell(String word) {
    return word.replaceAll("\\\\([" + SHELL_SIGNS + "])", "$1");
  }

  /** How to type the text as one word. */
  static String escape(String text) {
    return text.replaceAll("[\\\\ '\"]", "\\\\$0");
  }
}
