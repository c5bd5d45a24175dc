package dev.toolhost.app.command;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import java.util.function.Consumer;

/** A subcommand that is small enough to be given as two functions. */
record Action(String name, Consumer<Syntax> syntax, Body body) implements Subcommand {
  @FunctionalInterface
  interface Body {
    int run(Options options, CommandContext context) throws ToolException, InterruptedException;
  }

  @Override
  public void define(Syntax target) {
    syntax.accept(target);
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    return body.run(options, context);
  }
}
