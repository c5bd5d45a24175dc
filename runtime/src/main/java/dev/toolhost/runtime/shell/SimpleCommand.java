package dev.toolhost.runtime.shell;

import java.util.ArrayList;
import java.util.List;

/** Assignments, words and redirections, up to the next operator. */
record SimpleCommand(
    String source,
    List<Word> words,
    int assignments,
    List<Action.FileUse> files,
    List<HereDocument> hereDocuments) {
  private static final List<String> OPERATORS =
      List.of("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">");

  /** A here-document whose body starts on the next line. */
  record HereDocument(String delimiter, boolean expands, boolean stripsTabs) {}

  static SimpleCommand read(WordReader in, WordReader.Listener listener) {
    List<Word> words = new ArrayList<>();
    SimpleCommand parts = new SimpleCommand("", words, 0, new ArrayList<>(), new ArrayList<>());
    int start = in.at;
    int end = start;
    int assignments = 0;
    for (in.skipBlanks(); in.peek() != '#'; in.skipBlanks()) {
      if (parts.redirection(in, listener)) {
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
        word = in.take("(") ? array(word, in, listener) : word;
      }
      words.add(word);
      end = in.at;
    }
    return new SimpleCommand(
        in.text.substring(start, end).strip(),
        words,
        assignments,
        parts.files,
        parts.hereDocuments);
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
    return new Word(name.text() + in.text.substring(start, in.at), name.known(), true, null, false);
  }

  private boolean redirection(WordReader in, WordReader.Listener listener) {
    int start = in.at;
    while (in.peek() >= '0' && in.peek() <= '9') {
      in.at++;
    }
    String descriptor = in.text.substring(start, in.at);
    if (!in.atWord() && (descriptor.isEmpty() || in.peek() != '&')) {
      for (String operator : OPERATORS) {
        if (in.take(operator)) {
          in.skipBlanks();
          target(descriptor, operator, in, listener);
          return true;
        }
      }
    }
    in.at = start;
    return false;
  }

  private void target(
      String descriptor, String operator, WordReader in, WordReader.Listener listener) {
    if (operator.endsWith("&") && in.take("-")) {
      return;
    }
    if (!in.atWord() || in.peek() == '#') {
      listener.malformed();
      return;
    }
    int start = in.at;
    Word word = in.word();
    String written = in.text.substring(start, in.at).replace("\\\n", "");
    switch (operator) {
      case "<<<" -> {}
      case "<<", "<<-" -> {
        if (word.dynamic()) {
          listener.malformed();
        }
        hereDocuments.add(
            new HereDocument(word.text(), written.equals(word.text()), operator.equals("<<-")));
      }
      case "<&", ">&" -> {
        // Other descriptors may be open for reading, and /dev/stdout would reopen them to write.
        if (!written.equals("1") && !written.equals("2")) {
          add(
              word.isLiteral() && !Character.isDigit(written.charAt(0))
                  ? word
                  : Word.unknown("&" + written),
              true);
        }
      }
      case "<" -> add(word, !descriptor.isEmpty() && !descriptor.equals("0"));
      default -> add(word, true);
    }
  }

  private void add(Word file, boolean write) {
    files.add(new Action.FileUse(file, write, Action.Reach.ITSELF));
  }
}
