package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOError;
import java.io.IOException;
import java.nio.file.Path;
import org.jline.builtins.Less;
import org.jline.builtins.Source;
import org.jline.terminal.Terminal;

/** JLine's pager, for text that is already styled and safe to show. */
final class Pager extends Less {
  Pager(Terminal terminal) {
    super(terminal, Path.of(""));
    // Otherwise it colours the text by the rules of the editor nano, where that is installed.
    syntaxName = "none";
  }

  /** Returns when the person closes it, with q or Ctrl-C. */
  void show(String text) {
    // Ctrl-Z would leave the shell on the pager's screen, and fg would not restore raw mode.
    Terminal.SignalHandler before =
        terminal.handle(Terminal.Signal.TSTP, Terminal.SignalHandler.SIG_IGN);
    try {
      run(
          new Source.InputStreamSource(
              new ByteArrayInputStream(withHeavyRules(text).getBytes(UTF_8)),
              true,
              "q closes · Space pages · / searches"));
    } catch (IOException | IOError | InterruptedException closed) {
      // Ctrl-C comes as any of these. If the terminal has gone, the next prompt finds that out.
    } finally {
      terminal.handle(Terminal.Signal.TSTP, before);
    }
  }

  /** JLine draws light box characters as ASCII, and leaves the heavy ones as they are. */
  private static String withHeavyRules(String text) {
    String light = "─│┌┐└┘├┤┬┴┼";
    String heavy = "━┃┏┓┗┛┣┫┳┻╋";
    String drawn = text;
    for (int i = 0; i < light.length(); i++) {
      drawn = drawn.replace(light.charAt(i), heavy.charAt(i));
    }
    return drawn;
  }
}
