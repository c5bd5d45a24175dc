package dev.toolhost.app.serve;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.runtime.HostBuilder;
import java.util.function.Consumer;

/** Serves every tool, resource and prompt to MCP clients. */
public final class ServeCommand implements Subcommand {
  private final Limits limits;

  public ServeCommand() {
    this(Limits.STANDARD);
  }

  ServeCommand(Limits limits) {
    this.limits = limits;
  }

  @Override
  public String name() {
    return "serve";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about(
            "Serve every tool, resource and prompt to an MCP client.",
            "Speaks on standard input and output unless --http is given.")
        .option(
            "--http",
            "[HOST:]PORT",
            "Listen at /mcp, by default on loopback. Port 0 picks a free one.")
        .flag("--no-auth", "With --http on loopback, want no bearer token.")
        .repeatable(
            "--allow-host", "NAME", "With --http, accept this name in Host and Origin headers.")
        .flag("--lazy", "List only ToolSearch and CallTool.")
        .examples("toolhost serve", "toolhost serve --http 8765 --lazy");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String address = options.value("--http");
    if (address == null
        && (options.has("--no-auth") || !options.values("--allow-host").isEmpty())) {
      throw Options.usage("--no-auth and --allow-host go with --http.");
    }
    Invocation invocation = context.invocation();
    Consumer<String> notices = context.printer()::notice;
    HostBuilder builder = context.hostBuilder();
    LoopGuard guard = new LoopGuard(builder.request());
    Workspace workspace = new Workspace(builder.environment(guard.environment()), true);
    try {
      if (address == null) {
        Dispatcher dispatcher =
            new Dispatcher(workspace, options.has("--lazy"), limits, guard::isNested, notices);
        new StdioEndpoint(dispatcher, invocation.in(), invocation.out())
            .serve(options.value("--session"), limits.grace());
      } else {
        HttpEndpoint.serve(workspace, address, options, limits, notices);
      }
    } catch (InterruptedException stopped) {
      // A signal is how a server is meant to end.
    } finally {
      workspace.close();
    }
    return 0;
  }
}
