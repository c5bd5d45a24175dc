package dev.toolhost.app.cli;

import dev.toolhost.api.ToolException;
import java.util.List;

/** One word of the command line. The REPL's slash commands run these too. */
public interface Subcommand {
  String name();

  /** Declares options and help. Called only when needed, since that is slow on a cold JVM. */
  void define(Syntax syntax);

  /** Returns the exit code. */
  int run(Options options, CommandContext context) throws ToolException, InterruptedException;

  /** The words that may follow this one. With none of them, this command itself runs. */
  default List<Subcommand> children() {
    return List.of();
  }
}
