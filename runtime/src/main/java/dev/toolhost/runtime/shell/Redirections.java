package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.SimpleCommand.HereDocument;
import java.util.ArrayList;
import java.util.List;

/** Collects the redirections of one command. */
final class Redirections {
  private static final List<String> OPERATORS =
      List.of("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">");

  final List<Action.FileUse> files = new ArrayList<>();
  final List<HereDocument> hereDocuments = new ArrayList<>();
  boolean changeInput;
  private final WordReader in;
  private final WordReader.Listener listener;

  Redirections(WordReader in, WordReader.Listener listener) {
    this.in = in;
    this.listener = listener;
  }

  /** Reads a redirection, if one comes next. */
  boolean read() {
    int start = in.at;
    while (in.peek() >= '0' && in.peek() <= '9') {
      in.at++;
    }
    String descriptor = in.text.substring(start, in.at);
    if (!in.atWord() && (descriptor.isEmpty() || in.peek() != '&')) {
      for (String operator : OPERATORS) {
        if (in.take(operator)) {
          in.skipBlanks();
          changeInput |= operator.startsWith("<") || descriptor.startsWith("0");
          target(descriptor, operator);
          return true;
        }
      }
    }
    in.at = start;
    return false;
  }

  private void target(String descriptor, String operator) {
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
    files.add(new Action.FileUse(file, write, Action.Reach.ITSELF, null));
  }
}
