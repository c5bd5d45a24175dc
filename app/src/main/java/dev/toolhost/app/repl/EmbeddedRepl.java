package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Cli;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.console.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.impl.LineDisciplineTerminal;

/** The REPL on a terminal other than this process's. */
public record EmbeddedRepl(Terminal terminal) implements Subcommand {
  /** Types a few lines into a REPL, so that the start-up archive holds its classes. */
  public static void rehearse(Path project, Map<String, String> environment) throws IOException {
    OutputStream unseen = OutputStream.nullOutputStream();
    Map<String, String> withColour = new HashMap<>(environment);
    withColour.put("TERM", "xterm-256color");
    TerminalBuilder.builder()
        .ffm(false)
        .jansi(false)
        .jna(false)
        .getProviders(null, new IllegalStateException());
    try (LineDisciplineTerminal terminal =
        new LineDisciplineTerminal("rehearsal", "xterm-256color", unseen, UTF_8)) {
      terminal.setSize(new Size(100, 100));
      terminal.processInputBytes("Glo\t*.txt\n/help\n/exit\n".getBytes(UTF_8));
      new Cli(List.of(), new EmbeddedRepl(terminal))
          .run(
              new Invocation(
                  List.of(),
                  project,
                  withColour,
                  InputStream.nullInputStream(),
                  unseen,
                  unseen,
                  Invocation.Terminals.NONE));
    }
  }

  @Override
  public String name() {
    return "repl";
  }

  @Override
  public void define(Syntax syntax) {
    new ReplCommand().define(syntax);
  }

  @Override
  public int run(Options options, CommandContext context) throws ToolException {
    return new Repl(context, terminal).run();
  }
}
