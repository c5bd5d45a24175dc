package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Outline.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Follows a script's outline, reading every character of it again by bash's rules. Where the two
 * readings disagree the script counts as unreadable, and the walk goes on as best it can, so that
 * deny rules still see what they can.
 */
final class ScriptWalk implements WordReader.Listener {
  static final Set<String> KEYWORDS =
      Set.of(
          "if",
          "then",
          "elif",
          "else",
          "fi",
          "while",
          "until",
          "for",
          "select",
          "do",
          "done",
          "case",
          "esac",
          "function",
          "coproc",
          "{",
          "}",
          "!");

  private final WordReader in;
  private final Outline outline;
  private final Analysis analysis;
  private final Whereabouts place;
  private final List<SimpleCommand.HereDocument> pending = new ArrayList<>();
  private String lastToken = "";
  private int arithmeticEnd;
  private boolean endsInComment;

  ScriptWalk(String script, Outline outline, Analysis analysis, Whereabouts place) {
    this.in = new WordReader(script, this);
    this.outline = outline;
    this.analysis = analysis;
    this.place = place;
  }

  /** Returns whether the script ends inside a comment, which would swallow a closing bracket. */
  boolean run() {
    if (!outline.valid()) {
      malformed();
    }
    for (Mark mark : outline.marks()) {
      if (mark.end() > in.at) {
        advanceTo(mark.start());
      }
      follow(mark);
    }
    advanceTo(in.text.length());
    if (!pending.isEmpty()) {
      malformed();
    }
    return endsInComment;
  }

  private void follow(Mark mark) {
    if (mark.start() < in.at) {
      boolean structural = mark.kind() == Outline.Kind.COMMAND || mark.kind() == Outline.Kind.TOKEN;
      if (mark.end() > in.at || (structural && mark.end() > arithmeticEnd)) {
        malformed();
      }
      return;
    }
    switch (mark.kind()) {
      case COMMAND, REDIRECT -> command();
      case TOKEN -> token(mark);
      case WORD -> word();
      case HERE_DOCUMENT -> malformed();
    }
    if (in.at < mark.end()) {
      malformed();
    }
  }

  /** Only space, comments and here-documents belong between marks. */
  private void advanceTo(int offset) {
    while (in.at < offset) {
      char c = in.text.charAt(in.at);
      if (c == ' ' || c == '\t' || in.text.startsWith("\\\n", in.at)) {
        in.at += c == '\\' ? 2 : 1;
      } else if (c == '#') {
        in.at = lineEnd(in.at);
        endsInComment = in.atEnd();
      } else if (c == '\n') {
        in.at++;
        place.newline();
        readHereDocuments();
      } else {
        malformed();
        int before = in.at;
        command();
        in.at = Math.max(in.at, before + 1);
      }
    }
  }

  private void token(Mark mark) {
    String token = in.text.substring(mark.start(), mark.end());
    if (token.equals("((")) {
      arithmetic();
      return;
    }
    in.at = mark.end();
    if (";&|()".indexOf(token.charAt(0)) < 0
        && (in.atWord() || !(KEYWORDS.contains(token) || token.equals("in")))) {
      malformed();
    }
    if (token.equals("function") || (token.equals(")") && lastToken.equals("("))) {
      analysis.unclear("a function definition", "a function can stand in for any command", false);
      place.function();
    }
    place.token(token);
    lastToken = token;
  }

  /** A loop's variable or list, a case's subject or pattern, or a function's name. */
  private void word() {
    Word word = in.word();
    if (lastToken.equals("for") || lastToken.equals("select")) {
      analysis.loopVariable(word.text());
    }
    lastToken = "";
  }

  private void command() {
    lastToken = "";
    if (in.text.startsWith("((", in.at)) {
      arithmetic();
    } else if (in.text.startsWith("[[ ", in.at)) {
      conditional();
    } else {
      SimpleCommand command = SimpleCommand.read(in, this);
      pending.addAll(command.hereDocuments());
      analysis.command(command, place);
    }
  }

  private void arithmetic() {
    in.at += 2;
    in.arithmetic(in.at - 2, 2);
    arithmeticEnd = in.at;
    place.command(null);
  }

  private void conditional() {
    int start = in.at;
    List<Word> words = new ArrayList<>();
    boolean closed = false;
    while (!closed && !in.atEnd()) {
      if (in.atWord()) {
        int wordStart = in.at;
        words.add(in.word());
        closed = in.at == wordStart + 2 && in.text.startsWith("]]", wordStart);
      } else if (!in.atEnd()) {
        in.at++;
      }
    }
    analysis.command(
        new SimpleCommand(in.text.substring(start, in.at), words, 0, List.of(), List.of(), false),
        place);
  }

  private void readHereDocuments() {
    List<SimpleCommand.HereDocument> documents = List.copyOf(pending);
    pending.clear();
    for (SimpleCommand.HereDocument document : documents) {
      int start = in.at;
      int end = skipBody(document);
      if (document.expands()) {
        in.hereDocument(start, end);
      }
    }
  }

  /** Moves past the closing line, and returns where that starts. */
  private int skipBody(SimpleCommand.HereDocument document) {
    while (!in.atEnd()) {
      int start = in.at;
      int end = lineEnd(start);
      while (document.expands() && end < in.text.length() && isEscaped(end)) {
        end = lineEnd(end + 1);
      }
      in.at = Math.min(end + 1, in.text.length());
      int indent = start;
      while (document.stripsTabs() && in.text.startsWith("\t", indent)) {
        indent++;
      }
      String line = in.text.substring(indent, end).replace("\\\n", "");
      if (line.equals(document.delimiter())) {
        return start;
      }
      // Inside a substitution, bash also ends the body at a line such as "EOF)".
      if (line.startsWith(document.delimiter()) && line.contains(")")) {
        malformed();
      }
    }
    malformed();
    return in.at;
  }

  private boolean isEscaped(int offset) {
    int first = offset;
    while (first > 0 && in.text.charAt(first - 1) == '\\') {
      first--;
    }
    return (offset - first) % 2 == 1;
  }

  private int lineEnd(int from) {
    int end = in.text.indexOf('\n', from);
    return end < 0 ? in.text.length() : end;
  }

  @Override
  public int substitution(int start) {
    int end = outline.substitutionEnds().getOrDefault(start, -1);
    if (end < start + 3 || in.text.charAt(end - 1) != ')') {
      malformed();
      int bracket = in.text.indexOf(')', start);
      end = bracket < 0 ? in.text.length() + 1 : bracket + 1;
    }
    if (analysis.script(in.text.substring(start + 2, end - 1), place.subshell())) {
      malformed();
    }
    return Math.min(end, in.text.length());
  }

  @Override
  public void backquoted(String script) {
    analysis.script(script, place.subshell());
  }

  @Override
  public void evaluates(String source) {
    analysis.evaluates(source);
  }

  @Override
  public void variable() {
    analysis.traits.add(Trait.EXPANDS_VARIABLES);
  }

  @Override
  public void malformed() {
    analysis.unreadable("its syntax is wrong, or too unusual to be sure of", true);
  }
}
