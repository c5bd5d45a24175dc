package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.console.TerminalKeyboard;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Counted;
import dev.toolhost.app.render.Envelope;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.RichText;
import dev.toolhost.app.render.Width;
import dev.toolhost.app.render.Yaml;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.tools.todo.Todo;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;

/**
 * The REPL's terminal: results, paged when they are long, and notices, held until there is room.
 */
final class Screen implements Surface {
  private static final int LINES_KEPT_AFTER_PAGING = 10;
  private static final int TAB_STOP = 8;

  private final CommandContext context;
  private final Terminal terminal;
  private final Keyboard keyboard;
  private final Palette palette;
  private final Queue<String> notices = new ConcurrentLinkedQueue<>();
  private volatile List<Todo> todos = List.of();

  Screen(CommandContext context, Terminal terminal) {
    this.context = context;
    this.terminal = terminal;
    this.keyboard = new TerminalKeyboard(terminal);
    this.palette = Palette.of(context.invocation().environment(), true);
  }

  Palette palette() {
    return palette;
  }

  Keyboard keyboard() {
    return keyboard;
  }

  boolean isDumb() {
    return Invocation.Terminals.areDumb(context.invocation().environment());
  }

  /** From any thread. */
  void notice(String message) {
    announce(marked(palette.yellow("!"), message));
  }

  /** Like {@link #notice}, for a line that is already safe to show. */
  void announce(String line) {
    notices.add(line);
  }

  /** Forgets a waiting notice that has been said another way. */
  void dropNotice(String ending) {
    notices.removeIf(notice -> notice.endsWith(inReplTerms(ending)));
  }

  String takeNotices() {
    StringBuilder lines = new StringBuilder();
    for (String line = notices.poll(); line != null; line = notices.poll()) {
      lines.append(line).append('\n');
    }
    return lines.toString();
  }

  /** True if that changes what is shown. */
  boolean showTodos(List<Todo> current) {
    boolean changed = !current.equals(todos);
    todos = current;
    return changed;
  }

  @Override
  public List<String> footer() {
    return new TodoPanel(todos, palette).lines(keyboard.size());
  }

  @Override
  public Invocation invocation(List<String> arguments, Path directory) {
    Map<String, String> environment = new HashMap<>(context.invocation().environment());
    environment.put("COLUMNS", Integer.toString(keyboard.size().columns()));
    OutputStream paged =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void flush() {
            page(toString(UTF_8), "");
            reset();
          }
        };
    return new Invocation(
        arguments,
        directory,
        environment,
        Surface.noInput(),
        paged,
        terminal.output(),
        new Invocation.Terminals(true, true, true),
        keyboard);
  }

  @Override
  public void report(Outcome outcome) throws ToolException {
    // A cancel has done its work, and must not close the pager.
    boolean cancelled = Thread.interrupted();
    print(takeNotices());
    String text =
        switch (context.printer().format()) {
          case TEXT ->
              new RichText(context.resultText(), palette, keyboard.size().columns()).of(outcome);
          case JSON -> ControlCharacters.show(Json.pretty(Envelope.of(outcome)));
          case YAML -> ControlCharacters.show(Yaml.text(Envelope.of(outcome)));
        };
    if (cancelled) {
      print(text);
    } else {
      page(text, " /last shows them.");
    }
    Outcome.Failure error = outcome.error();
    String label = " " + ControlCharacters.oneLine(outcome.tool());
    if (error == null) {
      print(
          palette.green("✓")
              + palette.dim(
                  label
                      + (outcome.result().spill() == null
                          ? ""
                          : " · /last shows the whole result")));
    } else if (outcome.result().isError()) {
      print(palette.red("✗" + label + " failed"));
    } else {
      fail(new ToolException(error.kind(), error.message()));
    }
  }

  @Override
  public void fail(ToolException failure) {
    print(problem(failure.getMessage()));
  }

  String problem(String message) {
    return marked(palette.red("✗"), message);
  }

  private String marked(String mark, String message) {
    List<String> rows = new ArrayList<>();
    for (String line : ControlCharacters.show(inReplTerms(message)).lines().toList()) {
      // A long path or address stays in one piece, so that it can be copied.
      List<String> pieces = Width.wrap(line, keyboard.size().columns() - 3);
      boolean atSpaces =
          pieces.stream().limit(pieces.size() - 1).allMatch(piece -> piece.endsWith(" "));
      rows.addAll(atSpaces ? pieces : List.of(line));
    }
    return mark + " " + String.join("\n  ", rows);
  }

  /** Text that is safe to show, ending in a newline. Empty text prints nothing. */
  void print(String text) {
    if (!text.isEmpty()) {
      terminal.writer().print(text.endsWith("\n") ? text : text + "\n");
      terminal.flush();
    }
  }

  private void page(String text, String advice) {
    Keyboard.Size size = keyboard.size();
    List<String> lines = text.lines().toList();
    long rows = lines.stream().limit(size.rows()).mapToLong(line -> rowsOf(line, size)).sum();
    // The pager draws nothing on a terminal that does not tell its size.
    if (isDumb() || terminal.getHeight() <= 0 || rows < size.rows() - 1) {
      print(text);
      return;
    }
    new Pager(terminal).show(text);
    // The pager leaves nothing behind, so the start stays as a reminder.
    int kept = 0;
    for (long used = 0; kept < lines.size(); kept++) {
      used += rowsOf(lines.get(kept), size);
      if (used > LINES_KEPT_AFTER_PAGING) {
        break;
      }
      print(lines.get(kept) + "\n");
    }
    print(
        kept == lines.size()
            ? ""
            : palette.dim("… " + Counted.of(lines.size() - kept, "more line") + "." + advice));
  }

  private static long rowsOf(String line, Keyboard.Size size) {
    return 1L
        + Math.max(0, AttributedString.fromAnsi(line, TAB_STOP).columnLength() - 1)
            / size.columns();
  }

  /** Advice names a subcommand, which here is a slash command. */
  private static String inReplTerms(String message) {
    return message.replaceAll(": toolhost (?=(tools|trust|mcp|prompts|resources)\\b)", ": /");
  }
}
