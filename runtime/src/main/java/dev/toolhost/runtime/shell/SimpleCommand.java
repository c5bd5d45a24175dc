package dev.toolhost.runtime.shell;

import java.util.ArrayList;
import java.util.List;

/** Assignments, words and redirections, up to the next operator. */
record SimpleCommand(
    String source,
    List<Word> words,
    int assignments,
    List<Action.FileUse> files,
    List<HereDocument> hereDocuments,
    boolean redirectsInput) {
  /** A here-document whose body starts on the next line. */
  record HereDocument(String delimiter, boolean expands, boolean stripsTabs) {}

  static SimpleCommand read(WordReader in, WordReader.Listener listener) {
    List<Word> words = new ArrayList<>();
    Redirections redirections = new Redirections(in, listener);
    int start = in.at;
    int end = start;
    int assignments = 0;
    for (in.skipBlanks(); in.peek() != '#'; in.skipBlanks()) {
      if (redirections.read()) {
        continue;
      }
      if (!in.atWord()) {
        break;
      }
      int wordStart = in.at;
      Word word = in.word();
      String written = in.text.substring(wordStart, in.at).replace("\\\n", "");
      boolean beforeRedirection = in.peek() == '<' || in.peek() == '>';
      if (beforeRedirection && written.startsWith("{")) {
        listener.malformed();
      }
      if (isAssignment(written)) {
        assignments += assignments == words.size() ? 1 : 0;
        if (written.startsWith("[", variableName(written).length())) {
          listener.evaluates(written);
        }
        words.add(in.take("(") ? array(word, in, listener) : word);
      } else {
        words.addAll(BraceExpansion.of(word, wordStart, in));
      }
      end = in.at;
    }
    return new SimpleCommand(
        in.text.substring(start, end).strip(),
        words,
        assignments,
        redirections.files,
        redirections.hereDocuments,
        redirections.changeInput);
  }

  static boolean isAssignment(String written) {
    int end = variableName(written).length();
    boolean subscript = written.startsWith("[", end) && written.contains("=");
    return end > 0
        && !Character.isDigit(written.charAt(0))
        && (written.startsWith("=", end) || written.startsWith("+=", end) || subscript);
  }

  static String variableName(String assignment) {
    int end = 0;
    while (end < assignment.length() && WordReader.isNameCharacter(assignment.charAt(end))) {
      end++;
    }
    return assignment.substring(0, end);
  }

  private static Word array(Word name, WordReader in, WordReader.Listener listener) {
    int start = in.at - 1;
    do {
      in.skipBlanks();
      if (in.peek() == '[') {
        listener.evaluates(name.text());
      }
    } while (in.take("\n") || (in.atWord() && in.peek() != '#' && in.word() != null));
    if (!in.take(")")) {
      listener.malformed();
    }
    return new Word(
        name.text() + in.text.substring(start, in.at), name.known(), true, null, false, true);
  }
}
