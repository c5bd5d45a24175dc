package dev.toolhost.app.daemon;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Cli;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.command.PromptsCommand;
import dev.toolhost.app.command.ResourcesCommand;
import dev.toolhost.app.command.RunCommand;
import java.util.ArrayList;
import java.util.List;

/** A command, and each of its children, with something else in charge of running it. */
record Intercepted(Subcommand command, Runner runner) implements Subcommand {
  @FunctionalInterface
  interface Runner {
    int run(Subcommand command, Options options, CommandContext context)
        throws ToolException, InterruptedException;
  }

  /** A command line of only the commands that a daemon runs. Any other fails to parse. */
  static Cli cli(Runner runner) {
    return new Cli(
        List.of(
            new Intercepted(new RunCommand(), runner),
            new Intercepted(new ResourcesCommand(), runner),
            new Intercepted(new PromptsCommand(), runner)),
        new Intercepted(
            new RunCommand(),
            (command, options, context) -> {
              throw Options.usage("No command was named.");
            }));
  }

  @Override
  public String name() {
    return command.name();
  }

  @Override
  public void define(Syntax syntax) {
    command.define(syntax);
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    return runner.run(command, options, context);
  }

  @Override
  public List<Subcommand> children() {
    List<Subcommand> children = new ArrayList<>();
    for (Subcommand child : command.children()) {
      children.add(new Intercepted(child, runner));
    }
    return children;
  }
}
