package dev.toolhost.app.command;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.runtime.call.ToolCall;
import java.time.Duration;

/** Makes one call. */
public final class RunCommand implements Subcommand {
  @Override
  public String name() {
    return "run";
  }

  @Override
  public void define(Syntax syntax) {
    Calls.define(CallSyntax.define(syntax))
        .about("Call one tool.")
        .option("--timeout", "DURATION", "Stop the call after this long, such as 30s or 5m.")
        .examples(
            "toolhost run --tool Grep pattern=TODO output_mode=content",
            "toolhost run --tool Write --allow Write file_path=copy.txt content@=README.md");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Duration timeout = options.duration("--timeout");
    ToolCall call = CallSyntax.call(options, context).withTimeout(timeout);
    context.workspace().mcp().prestart(call.tool());
    return context.report(Calls.make(call, null, options, context));
  }
}
