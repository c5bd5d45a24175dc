package dev.toolhost.app.manual;

import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import java.util.List;

/** Prints a shell's completion script. */
public final class CompletionCommand implements Subcommand {
  @Override
  public String name() {
    return "completion";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("Print the completion script for bash or zsh.")
        .examples("source <(toolhost completion bash)");
  }

  @Override
  public List<Subcommand> children() {
    return List.of(new ForShell(Completion.BASH), new ForShell(Completion.ZSH));
  }

  @Override
  public int run(Options options, CommandContext context) throws ToolException {
    throw Options.usage("Name a shell: toolhost completion bash, or toolhost completion zsh.");
  }

  private record ForShell(Completion completion) implements Subcommand {
    @Override
    public String name() {
      return completion.shell();
    }

    @Override
    public void define(Syntax syntax) {
      syntax
          .about("Print the script for " + name() + ".")
          .examples("source <(toolhost completion " + name() + ")");
    }

    @Override
    public int run(Options options, CommandContext context) {
      String script = completion.script(context.cli().model());
      context
          .printer()
          .answer(Json.object().put("shell", name()).put("script", script), () -> script);
      return 0;
    }
  }
}
