package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.app.Scratch;
import dev.toolhost.app.cli.Cli;
import dev.toolhost.app.command.McpCommand;
import dev.toolhost.app.command.ResourcesCommand;
import dev.toolhost.app.command.ToolsCommand;
import dev.toolhost.app.console.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jline.builtins.ScreenTerminal;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.LineDisciplineTerminal;

/** A REPL on an emulated terminal, with a keyboard to type on and a screen to read. */
final class Seat implements AutoCloseable {
  private static final int ROWS = 50;
  private static final long PATIENCE_SECONDS = 60;

  private final ScreenTerminal screen = new ScreenTerminal(120, ROWS);
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private final LineDisciplineTerminal terminal;
  private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
  private int drawn;

  Seat(Scratch scratch, String... arguments) throws IOException, InterruptedException {
    scratch.environment().putIfAbsent("TERM", "xterm-256color");
    terminal = new LineDisciplineTerminal("test", scratch.environment().get("TERM"), sent, UTF_8);
    terminal.setSize(new Size(120, ROWS));
    Cli cli =
        new Cli(
            List.of(new ToolsCommand(), new ResourcesCommand(), new McpCommand()),
            new EmbeddedRepl(terminal));
    Invocation invocation =
        scratch.invocation(InputStream.nullInputStream(), sent, sent, arguments);
    DaemonThreads.start("repl", () -> exitCode.complete(cli.run(invocation)));
    awaitPrompt();
  }

  Seat type(String keys) throws IOException {
    terminal.processInputBytes(keys.getBytes(UTF_8));
    return this;
  }

  /** Clears the screen, so that what is awaited next is new, and enters a line. */
  Seat enter(String line) throws IOException, InterruptedException {
    awaitPrompt();
    type("\014");
    await(
        text -> text.startsWith("toolhost") && text.lines().findFirst().orElseThrow().endsWith(">"),
        "a clear screen");
    return type(line + "\r");
  }

  Seat awaitPrompt() throws InterruptedException {
    await(
        text -> text.matches("(?s)(.*\n)?toolhost( \\(\\w+\\))?>(\nTodos.*)?"), "an empty prompt");
    return this;
  }

  /** Gives the screen once it shows the text. */
  String await(String wanted) throws InterruptedException {
    return await(text -> text.contains(wanted), wanted);
  }

  private String await(Predicate<String> condition, String wanted) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    String text = text();
    while (!condition.test(text)) {
      assertThat(System.nanoTime()).as("waiting for %s on:%n%s", wanted, text).isLessThan(deadline);
      Thread.sleep(10);
      text = text();
    }
    return text;
  }

  String text() {
    String all = raw().replaceFirst("\ufffd\\z", "");
    screen.write(all.substring(drawn));
    drawn = all.length();
    return screen
        .toString()
        .lines()
        .map(String::stripTrailing)
        .collect(Collectors.joining("\n"))
        .stripTrailing();
  }

  /** Every character sent to the terminal. */
  String raw() {
    return sent.toString(UTF_8);
  }

  void resize(int columns) {
    text();
    screen.setSize(columns, ROWS);
    terminal.setSize(new Size(columns, ROWS));
    terminal.raise(Terminal.Signal.WINCH);
  }

  /** As on a serial line, or under a program that never sets the size. */
  void forgetSize() {
    terminal.setSize(new Size(0, 0));
  }

  /** As the shell's {@code fg} does. */
  void resume() {
    terminal.raise(Terminal.Signal.CONT);
  }

  /** Leaves with Ctrl-D, which must end the REPL with status 0. */
  @Override
  public void close()
      throws IOException, ExecutionException, TimeoutException, InterruptedException {
    try (terminal) {
      type("\025\004");
      assertThat(exitCode.get(PATIENCE_SECONDS, TimeUnit.SECONDS)).isZero();
    }
  }
}
