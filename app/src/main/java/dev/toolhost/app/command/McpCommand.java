package dev.toolhost.app.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.console.DesktopBrowser;
import dev.toolhost.app.render.ServerTable;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.runtime.call.ToolLookup;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Shows and controls the MCP servers. */
public final class McpCommand implements Subcommand {
  @Override
  public String name() {
    return "mcp";
  }

  @Override
  public void define(Syntax syntax) {
    syntax.about("List, add, remove and log in to MCP servers.").examples("toolhost mcp list");
  }

  @Override
  public List<Subcommand> children() {
    return List.of(
        new Action(
            "list",
            syntax ->
                syntax
                    .about("Connect to every server, and show its state.")
                    .examples("toolhost mcp list --output json"),
            this::run),
        new Action("add", ServerEdits::defineAdd, ServerEdits::add),
        new Action("remove", ServerEdits::defineRemove, ServerEdits::remove),
        onServer(
            "restart", "Start a server afresh, in the REPL or the daemon.", McpCommand::restart),
        onServer("logs", "Show what a server wrote to standard error.", McpCommand::logs),
        onServer("login", "Log in to a remote server with OAuth.", McpCommand::login),
        onServer("logout", "Forget a remote server's tokens.", McpCommand::logout),
        new Action("import", ServerEdits::defineImport, ServerEdits::importFrom));
  }

  private static Action onServer(String name, String about, Action.Body body) {
    return new Action(
        name,
        syntax ->
            syntax
                .about(about)
                .word("NAME", true, "The server.")
                .examples("toolhost mcp " + name + " github"),
        body);
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Settings settings = context.host().settings();
    ServerTable table = new ServerTable(settings, context.workspace().mcp().check());
    context.printer().answer(table.data(), table::text);
    if (table.data().isEmpty()) {
      context.printer().notice("There are no servers. Add one with: toolhost mcp add");
    }
    return 0;
  }

  private static int restart(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String name = options.words().get(0);
    servers(name, context).restart(name);
    return done(context, name, "Restarted " + name + ".");
  }

  private static int logs(Options options, CommandContext context) throws ToolException {
    String name = options.words().get(0);
    Path file = servers(name, context).logFile(name);
    try {
      String log = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
      context
          .printer()
          .answer(
              Json.object().put("server", name).put("path", file.toString()).put("log", log),
              () -> log);
      if (log.isEmpty()) {
        context.printer().notice(name + " has logged nothing.");
      }
      return 0;
    } catch (IOException e) {
      throw ToolException.cannot("read " + file, e);
    }
  }

  private static int login(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String name = options.words().get(0);
    servers(name, context)
        .login(name, new DesktopBrowser(context.invocation(), context.printer()::notice));
    return done(context, name, "Logged in to " + name + ".");
  }

  private static int logout(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String name = options.words().get(0);
    return done(
        context,
        name,
        servers(name, context).logout(name)
            ? "Logged out of " + name + "."
            : "You were not logged in to " + name + ".");
  }

  private static McpServers servers(String name, CommandContext context) throws ToolException {
    Settings settings = context.host().settings();
    if (settings.servers().stream().noneMatch(entry -> entry.name().equals(name))) {
      ToolLookup.refuseIfAwaitingTrust(new McpOrigin(name, "").fullName(), settings);
    }
    return context.workspace().mcp();
  }

  private static int done(CommandContext context, String server, String message) {
    context
        .printer()
        .answer(
            Json.object().put("ok", true).put("server", server).put("message", message),
            () -> message);
    return 0;
  }
}
