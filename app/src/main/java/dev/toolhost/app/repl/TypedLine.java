package dev.toolhost.app.repl;

import java.util.ArrayList;
import java.util.List;
import org.jline.reader.CompletingParsedLine;

/**
 * The statement up to the cursor, for JLine. Its word is the text as typed, and completions are
 * escaped beforehand, so JLine has no quoting of its own to do.
 *
 * @param statement never empty: its last word, which may be empty, ends at the cursor
 */
record TypedLine(String line, int cursor, List<Statement.Word> statement)
    implements CompletingParsedLine {
  static TypedLine of(String line, int cursor) {
    String typed = line.substring(0, cursor);
    List<Statement.Word> words = new ArrayList<>(Statement.last(typed).words());
    if (words.size() == 1 && words.get(0).text().startsWith("!")) {
      // A shell command is one word to the interpreter, and several to complete.
      Statement.Word command = words.get(0);
      List<Statement.Word> inner = Statement.read(typed, command.start() + 1).arguments();
      words = new ArrayList<>(inner);
      words.add(
          0,
          inner.isEmpty() && !typed.endsWith(" ")
              ? command
              : new Statement.Word("!", command.start(), command.start() + 1, 1, false));
    }
    if (words.isEmpty() || words.get(words.size() - 1).end() < cursor) {
      words.add(new Statement.Word("", cursor, cursor, 0, false));
    }
    return new TypedLine(line, cursor, words);
  }

  @Override
  public String word() {
    return line.substring(statement.get(wordIndex()).start(), cursor);
  }

  @Override
  public int wordCursor() {
    return word().length();
  }

  @Override
  public int wordIndex() {
    return statement.size() - 1;
  }

  @Override
  public List<String> words() {
    return statement.stream().map(Statement.Word::text).toList();
  }

  @Override
  public CharSequence escape(CharSequence candidate, boolean complete) {
    return candidate;
  }

  @Override
  public int rawWordCursor() {
    return wordCursor();
  }

  @Override
  public int rawWordLength() {
    return wordCursor();
  }
}
