package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.render.Columns;
import dev.toolhost.app.render.OutputFormat;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.runtime.call.ToolLookup;
import dev.toolhost.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Lists and reads resources, through the same tools that a model uses. */
public final class ResourcesCommand implements Subcommand {
  private static final String NO_SOURCES =
      "There are no resources. Add a server with: toolhost mcp add";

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
                Calls.define(server(syntax))
                    .about("Read a resource.")
                    .word("URI", true, "A listed URI, or a template with its variables filled in.")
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
    requireTrust(options.value("--server"), options, context);
    if (context.workspace().resourceSources().isEmpty()) {
      context.printer().answer(Json.array(), () -> "");
      context.printer().notice(NO_SOURCES);
      return 0;
    }
    boolean asText = context.printer().format() == OutputFormat.TEXT;
    // The text form is laid out from the whole structure, which a spill would cut.
    Outcome outcome =
        Calls.dialog(options, context)
            .call(ToolCall.of("ListMcpResources", input(options)).withSpill(false), null);
    JsonNode listed = outcome.result().structured();
    if (!asText || !outcome.ok() || listed == null) {
      return context.report(outcome);
    }
    List<List<String>> rows = new ArrayList<>();
    listed.path("resources").forEach(resource -> rows.add(row(resource, "uri")));
    listed.path("resourceTemplates").forEach(template -> rows.add(row(template, "uriTemplate")));
    context.printer().listing(listed, rows);
    listed.path("problems").forEach(problem -> context.printer().notice(problem.asText()));
    if (rows.isEmpty()) {
      context.printer().notice("There are no resources.");
    }
    return 0;
  }

  private static List<String> row(JsonNode item, String addressKey) {
    String about =
        item.path("description").asText(item.path("title").asText(item.path("name").asText()));
    return List.of(
        item.path(addressKey).asText(),
        item.path("server").asText(),
        Columns.summary(about)
            + (item.has("mimeType") ? " (" + item.path("mimeType").asText() + ")" : ""));
  }

  /** Where the servers that could answer wait for trust, offers it or else fails. */
  private static void requireTrust(@Nullable String named, Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Settings settings = context.host().settings();
    for (String server : settings.trust().waitingServers()) {
      if (named == null ? context.workspace().resourceSources().isEmpty() : named.equals(server)) {
        if (!Calls.dialog(options, context).offerTrust()) {
          ToolLookup.refuseIfAwaitingTrust(new McpOrigin(server, "").fullName(), settings);
        }
        return;
      }
    }
  }

  private static int read(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    requireTrust(options.value("--server"), options, context);
    if (context.workspace().resourceSources().isEmpty()) {
      throw ToolException.invalidInput(NO_SOURCES);
    }
    ToolCall call =
        ToolCall.of("ReadMcpResource", input(options).put("uri", options.words().get(0)));
    return context.report(Calls.make(call, null, options, context));
  }

  private static int watch(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String uri = options.words().get(0);
    CountDownLatch readerGone = new CountDownLatch(1);
    Runnable changed =
        () -> {
          context.printer().answer(Json.object().put("uri", uri), () -> uri);
          if (!context.printer().isDelivering()) {
            readerGone.countDown();
          }
        };
    requireTrust(null, options, context);
    Optional<Runnable> unsubscribe =
        context.workspace().resourceSources().isEmpty()
            ? Optional.empty()
            : context.workspace().resources().watch(uri, context.session(), changed);
    if (unsubscribe.isEmpty()) {
      throw new ToolException(
          "Nothing reports changes to "
              + uri
              + ". See what there is with: toolhost resources list");
    }
    try {
      readerGone.await();
      return 0;
    } finally {
      unsubscribe.get().run();
    }
  }

  private static Syntax server(Syntax syntax) {
    return syntax.option("--server", "NAME", "Only this MCP server.");
  }

  private static ObjectNode input(Options options) {
    String server = options.value("--server");
    return server == null ? Json.object() : Json.object().put("server", server);
  }
}
