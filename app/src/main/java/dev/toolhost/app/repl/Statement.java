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

  /**
   * A word, and its place in the text.
   *
   * @param bare how many characters at its start were written without quotes
   * @param isObject whether it is a JSON object and nothing else
   */
  record Word(String text, int start, int end, int bare, boolean isObject) {}

  /** The statement that starts at this index. A {@code !} command takes the rest of the text. */
  static Statement read(String text, int from) {
    return new Lexer(text, from).statement();
  }

  /** The last statement of the text, which is the one being typed. */
  static Statement last(String text) {
    Statement statement = read(text, 0);
    while (statement.end() < text.length()) {
      statement = read(text, statement.end());
    }
    return statement;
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

  /** How to type the text as one word. */
  static String escape(String text) {
    return text.replaceAll("[\\\\ '\"]", "\\\\$0");
  }
}
