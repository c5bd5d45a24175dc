package dev.toolhost.app.repl;

import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.Columns;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Width;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.CompletionMatcher;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/** Hands JLine the completions, already matched, and no more of them than fit on the screen. */
final class ChoiceList implements Completer, CompletionMatcher {
  private final Completions completions;
  private final Screen screen;
  private String commonPrefix = "";

  ChoiceList(Completions completions, Screen screen) {
    this.completions = completions;
    this.screen = screen;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    List<Statement.Word> words = TypedLine.of(line.line(), line.cursor()).statement();
    UnaryOperator<String> escape =
        words.get(0).text().startsWith("!") ? Statement::escapeForShell : Statement::escape;
    List<Choice> choices = new ArrayList<>(completions.of(words));
    choices.removeIf(choice -> !ControlCharacters.oneLine(choice.word()).equals(choice.word()));
    commonPrefix =
        escape.apply(choices.stream().map(Choice::word).reduce(ChoiceList::shared).orElse(""));
    Keyboard.Size size = screen.keyboard().size();
    int widest = choices.stream().mapToInt(choice -> Width.of(choice.label())).max().orElse(0);
    boolean described = choices.stream().anyMatch(choice -> !choice.about().isBlank());
    int room =
        Math.max(2, size.rows() - 4) * (described ? 1 : Math.max(1, size.columns() / (widest + 4)));
    String heading =
        choices.size() > room
            ? room + " of " + choices.size() + ": type more to narrow them"
            : null;
    List<Choice> shown = choices.subList(0, Math.min(room, choices.size()));
    int labelWidth = shown.stream().mapToInt(choice -> Width.of(choice.label())).max().orElse(0);
    for (Choice choice : shown) {
      String label = ControlCharacters.oneLine(choice.label());
      String display =
          described
              ? withDescription(label, labelWidth, choice.about(), size.columns() - 4)
              : label;
      candidates.add(
          new Candidate(
              escape.apply(choice.word()),
              display,
              heading,
              null,
              null,
              null,
              choice.finished(),
              candidates.size()));
    }
  }

  /** JLine would push descriptions to the right edge. A row of full width keeps them in line. */
  private String withDescription(String label, int labelWidth, String about, int width) {
    String gap = " ".repeat(Math.max(0, labelWidth - Width.of(label)) + 2);
    int left = width - Width.of(label) - gap.length();
    if (left < 2) {
      return label;
    }
    String summary = Width.cut(ControlCharacters.oneLine(Columns.summary(about)), left);
    return label + gap + screen.palette().dim(summary) + " ".repeat(left - Width.of(summary));
  }

  private static String shared(String one, String other) {
    int length = 0;
    while (length < one.length()
        && length < other.length()
        && one.codePointAt(length) == other.codePointAt(length)) {
      length = one.offsetByCodePoints(length, 1);
    }
    return one.substring(0, length);
  }

  @Override
  public void compile(
      Map<LineReader.Option, Boolean> options,
      boolean prefix,
      CompletingParsedLine line,
      boolean caseInsensitive,
      int errors,
      String originalGroupName) {}

  @Override
  public List<Candidate> matches(List<Candidate> candidates) {
    return candidates;
  }

  @Override
  public @Nullable Candidate exactMatch() {
    return null;
  }

  @Override
  public String getCommonPrefix() {
    return commonPrefix;
  }
}
