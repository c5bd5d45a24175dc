package dev.toolhost.app.command;

import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.render.DefinitionFormat;
import dev.toolhost.app.render.ToolText;

/** Shows one tool in full. */
public final class DescribeCommand implements Subcommand {
  @Override
  public String name() {
    return "describe";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("Show a tool's description and parameters.")
        .word("NAME", true, "The tool.")
        .flag("--refresh", "Ask the server, rather than use its saved list.")
        .examples("toolhost describe Edit", "toolhost describe Edit --output json");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    if (options.has("--refresh")) {
      context.workspace().mcp().refresh();
    }
    Tool<?, ?> tool = context.host().tool(options.words().get(0));
    context
        .printer()
        .answer(
            DefinitionFormat.MCP.define(tool),
            () -> ToolText.describe(tool, context.printer().columns()));
    return 0;
  }
}
