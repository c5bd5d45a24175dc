package dev.toolhost.app.repl;

import dev.toolhost.app.console.TerminalLineReader;
import dev.toolhost.app.render.Width;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.InfoCmp.Capability;
import org.jspecify.annotations.Nullable;

/**
 * JLine's editor, with hints drawn below the line. They are part of the line's own display, so they
 * follow it, survive a resize, and leave nothing in the scrollback.
 */
final class LineEditor extends TerminalLineReader {
  private static final int TAB_CELLS = 4;

  private final Hints hints;
  private final AtomicReference<@Nullable Runnable> afterFirstPrompt = new AtomicReference<>();
  private boolean leaving;

  LineEditor(Terminal terminal, Hints hints, Completions completions) {
    super(terminal);
    this.hints = hints;
    ChoiceList choices = new ChoiceList(completions, hints.screen());
    setCompleter(choices);
    setCompletionMatcher(choices);
    setParser(
        new Parser() {
          @Override
          public ParsedLine parse(String line, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE && !Statement.last(line).isComplete()) {
              throw new EOFError(-1, cursor, "unfinished");
            }
            return TypedLine.of(line, Math.min(cursor, line.length()));
          }

          @Override
          public boolean isEscapeChar(char c) {
            return false;
          }
        });
    setOpt(Option.LIST_ROWS_FIRST);
    unsetOpt(Option.INSERT_TAB);
    unsetOpt(Option.HISTORY_REDUCE_BLANKS);
    setVariable(SECONDARY_PROMPT_PATTERN, "%P … ");
    setVariable(LIST_MAX, 0);
    setVariable(HISTORY_SIZE, 5_000);
    setVariable(BLINK_MATCHING_PAREN, 0);
    if (hints.screen().palette().colours()) {
      // Without colour, a suggestion would look like typed text.
      setAutosuggestion(SuggestionType.HISTORY);

    } else {
      List.of(COMPLETION_STYLE_STARTING, COMPLETION_STYLE_GROUP)
          .forEach(style -> setVariable(style, ""));
    }
  }

  /** Keeps the lines typed in a file that only this user can read, or else for this run only. */
  void keepHistory(Path folder, Consumer<String> notices) {
    Path file = folder.resolve("history");
    setVariable(HISTORY_FILE, file);
    setHistory(new SavedHistory(file, notices));
  }

  /** From any thread: if a line is being typed, puts the news above it and keeps it intact. */
  void update(Supplier<String> news, boolean todosChanged) {
    lock.lock();
    try {
      if (reading && !leaving) {
        String text = news.get();
        if (!text.isEmpty()) {
          printAbove(text);
        } else if (todosChanged || hints.catalog().wasRenewed()) {
          redisplay();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public String readLine(String promptText) {
    leaving = false;
    return super.readLine(promptText);
  }

  @Override
  protected void doCleanup(boolean newline) {
    leaving = true;
    doAutosuggestion = false;
    super.doCleanup(newline);
  }

  @Override
  public AttributedString getDisplayedBufferWithPrompts(List<AttributedString> secondaryPrompts) {
    // JLine sets it again only if it shows it, and one that is not shown must not be taken.
    setTailTip("");
    AttributedStringBuilder shown =
        new AttributedStringBuilder().append(super.getDisplayedBufferWithPrompts(secondaryPrompts));
    if (!leaving && post == null) {
      String typed = buf.upToCursor();
      for (String line : hints.lines(TypedLine.of(typed, typed.length()).statement())) {
        shown.append('\n').append(AttributedString.fromAnsi(line));
      }
    }
    return shown.toAttributedString();
  }

  /** A suggestion after the match would show a line other than the one that Enter runs. */
  @Override
  protected boolean doSearchHistory(boolean backward) {
    SuggestionType before = getAutosuggestion();
    setAutosuggestion(SuggestionType.NONE);
    try {
      return super.doSearchHistory(backward);
    } finally {
      setAutosuggestion(before);
    }
  }

  @Override
  protected boolean forwardChar() {
    return takeSuggestion() || super.forwardChar();
  }

  @Override
  protected boolean endOfLine() {
    return takeSuggestion() || super.endOfLine();
  }

  private boolean takeSuggestion() {
    boolean offered = buf.cursor() == buf.length() && !getTailTip().isEmpty();
    if (offered) {
      buf.write(getTailTip());
    }
    return offered;
  }

  /** Inside JSON a tab is indentation, as when a terminal pastes without saying so. */
  @Override
  protected boolean expandOrComplete() {
    if (Statement.last(buf.upToCursor()).unclosed().equals(Statement.JSON)) {
      buf.write('\t');
      return true;
    }
    return completeWord();
  }

  /** After a resize JLine draws from the cursor's row, which may not be the line's first. */
  @Override
  protected synchronized void handleSignal(Terminal.Signal signal) {
    lock.lock();
    try {
      org.jline.terminal.Size now = terminal.getBufferSize();
      if (signal == Terminal.Signal.WINCH
          && !now.equals(size)
          && now.getColumns() > 0
          && !isDumb()) {
        for (int rows = rowsAboveCursor(now.getColumns()); rows > 0; rows--) {
          terminal.puts(Capability.cursor_up);
        }
        terminal.puts(Capability.carriage_return);
        terminal.puts(Capability.clr_eos);
      }
      super.handleSignal(signal);
    } finally {
      lock.unlock();
    }
  }

  private int rowsAboveCursor(int columns) {
    int rows = -1;
    for (String line : buf.upToCursor().split("\n", -1)) {
      rows +=
          1
              + (prompt.columnLength() + Width.of(line.replace("\t", " ".repeat(TAB_CELLS))))
                  / columns;
    }
    return rows;
  }

  void afterFirstPrompt(Runnable action) {
    afterFirstPrompt.set(action);
  }

  @Override
  protected void redisplay(boolean flush) {
    super.redisplay(flush);
    Runnable action = afterFirstPrompt.getAndSet(null);
    if (action != null) {
      action.run();
    }
  }
}
