package dev.toolhost.app.repl;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.console.Invocation;

/** What {@code toolhost} does with no subcommand. */
public final class ReplCommand implements Subcommand {
  @Override
  public String name() {
    return "repl";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("Open the interactive terminal, or run the script on standard input.")
        .examples("toolhost", "echo 'Read README.md' | toolhost");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Invocation.Terminals terminals = context.invocation().terminals();
    return terminals.in() && terminals.out()
        ? Repl.onThisTerminal(context)
        : new Script(context).run();
  }
}
