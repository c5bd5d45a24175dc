package dev.toolhost.app.repl;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.console.SystemTerminal;
import dev.toolhost.app.render.Palette;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.settings.PermissionMode;
import java.io.IOError;
import java.io.IOException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jline.reader.EndOfFileException;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.spi.SystemStream;

/** Reads, runs and shows statements on a terminal until the person leaves. */
final class Repl {
  private final CommandContext context;
  private final Terminal terminal;
  private final Screen screen;

  Repl(CommandContext context, Terminal terminal) {
    this.context = context;
    this.terminal = terminal;
    this.screen = new Screen(context, terminal);
  }

  static int onThisTerminal(CommandContext context) throws ToolException {
    Lock inUse = new ReentrantLock();
    try (Terminal terminal = SystemTerminal.open(SystemStream.Output, inUse)) {
      inUse.lock();
      try {
        return new Repl(context, terminal).run();
      } finally {
        inUse.unlock();
      }
    } catch (IOException e) {
      throw ToolException.cannot("use the terminal", e);
    }
  }

  int run() throws ToolException {
    // JLine has left Ctrl-C to the system, which would end the process with echo still off.
    Thread reader = Thread.currentThread();
    terminal.handle(Terminal.Signal.INT, signal -> reader.interrupt());
    // Keys pressed during a call wait, unseen, for the next prompt.
    Attributes quiet = terminal.getAttributes();
    quiet.setLocalFlag(Attributes.LocalFlag.ECHO, false);
    terminal.setAttributes(quiet);
    context.redirectNotices(screen::notice);
    Session session = context.openSession("repl");
    ToolHost host = context.host();
    screen.print(new Banner(host, screen).text());
    try (Catalog catalog = new Catalog(context.workspace())) {
      LineEditor editor =
          new LineEditor(terminal, new Hints(catalog, screen), new Completions(catalog, session));
      // Dozens of servers starting at once would keep the prompt waiting for a core.
      editor.afterFirstPrompt(catalog::start);
      editor.setHighlighter(new Highlights(catalog, screen.palette()));
      editor.keepHistory(host.configuration().last().settings().projectData(), screen::notice);
      try (Watcher watcher = new Watcher(context.workspace(), session, screen, editor)) {
        watcher.start();
        converse(
            editor,
            watcher,
            new Interpreter(context, session, screen),
            () -> host.configuration().last().policy().mode(session.grants()));
      }
    }
    return 0;
  }

  private void converse(
      LineEditor editor, Watcher watcher, Interpreter interpreter, Supplier<PermissionMode> mode) {
    while (!interpreter.isFinished()) {
      // Ctrl-C and a request to end the process both arrive as an interrupt.
      Thread.interrupted();
      if (isShuttingDown()) {
        return;
      }
      watcher.look();
      screen.print(screen.takeNotices());
      try {
        interpreter.run(editor.readLine(prompt(mode.get())));
      } catch (UserInterruptException e) {
        screen.print(
            e.getPartialLine().isEmpty() && !isShuttingDown()
                ? screen.palette().dim("Ctrl-D or /exit leaves.")
                : "");
      } catch (EndOfFileException | IOError closed) {
        return;
      }
    }
  }

  private String prompt(PermissionMode mode) {
    Palette palette = screen.palette();
    String label = mode == PermissionMode.DEFAULT ? "" : " (" + mode.key() + ")";
    return palette.cyan("toolhost")
        + (mode == PermissionMode.BYPASS_PERMISSIONS ? palette.red(label) : palette.yellow(label))
        + palette.cyan(">")
        + " ";
  }

  /** The JVM tells this only by refusing to change its hooks. */
  private static boolean isShuttingDown() {
    try {
      return Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException refused) {
      return true;
    }
  }
}
