package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.runtime.call.ToolCall;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** Lists and reads resources, through the same tools that a model uses. */
public final class ResourcesCommand implements Subcommand {
  @Override
  public String name() {
    return "resources";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("List or read resources: documents that servers and extensions offer.")
        .examples("toolhost resources list");
  }

  @Override
  public List<Subcommand> children() {
    return List.of(
        new Action(
            "list",
            syntax ->
                server(syntax)
                    .about("List resources and templates.")
                    .examples("toolhost resources list --server docs"),
            this::run),
        new Action(
            "read",
            syntax ->
                server(syntax)
                    .about("Read a resource.")
                    .word("URI", true, "A listed URI, or a template with its variables filled in.")
                    .flag("--no-spill", "Print the whole resource, however large.")
                    .examples("toolhost resources read db:///orders/7"),
            ResourcesCommand::read),
        new Action(
            "watch",
            syntax ->
                syntax
                    .about("Print a resource's URI each time it changes, until interrupted.")
                    .word("URI", true, "The resource.")
                    .examples("toolhost resources watch file:///notes.md"),
            ResourcesCommand::watch));
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    if (context.workspace().resourceSources().isEmpty()) {
      context.printer().answer(Json.array(), () -> "");
      context.printer().notice("There are no resources. Add a server with: toolhost mcp add");
      return 0;
    }
    return context.report(
        Calls.make(ToolCall.of("ListMcpResources", input(options)), null, options, context));
  }

  private static int read(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    ToolCall call =
        ToolCall.of("ReadMcpResource", input(options).put("uri", options.words().get(0)));
    return context.report(
        Calls.make(call.withSpill(!options.has("--no-spill")), null, options, context));
  }

  private static int watch(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String uri = options.words().get(0);
    Runnable changed = () -> context.printer().answer(Json.object().put("uri", uri), () -> uri);
    for (ResourceSource source : context.workspace().resourceSources()) {
      Optional<Runnable> unsubscribe = source.subscribe(uri, changed);
      if (unsubscribe.isPresent()) {
        try {
          new CountDownLatch(1).await();
        } finally {
          unsubscribe.get().run();
        }
      }
    }
    throw new ToolException(
        "Nothing reports changes to " + uri + ". See what there is with: toolhost resources list");
  }

  private static Syntax server(Syntax syntax) {
    return syntax.option("--server", "NAME", "Only this MCP server.");
  }

  private static ObjectNode input(Options options) {
    String server = options.value("--server");
    return server == null ? Json.object() : Json.object().put("server", server);
  }
}
