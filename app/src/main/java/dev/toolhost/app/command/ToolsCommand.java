package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.render.Columns;
import dev.toolhost.app.render.DefinitionFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Lists the tools. */
public final class ToolsCommand implements Subcommand {
  @Override
  public String name() {
    return "tools";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("List the tools.")
        .words("QUERY", "Only tools whose name or description has all of these words.")
        .choice(
            "--format",
            List.of("mcp", "anthropic", "openai"),
            "Print whole definitions, in that API's shape.")
        .flag("--refresh", "Ask the servers, rather than use their saved lists.")
        .examples("toolhost tools file", "toolhost tools --format anthropic");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Optional<DefinitionFormat> format = options.choice("--format", DefinitionFormat.class);
    if (options.has("--refresh")) {
      context.workspace().mcp().refresh();
    }
    Listing<Tool<?, ?>> listing = context.host().tools();
    listing.problems().forEach(context.printer()::notice);
    ArrayNode definitions = Json.array();
    List<List<String>> rows = new ArrayList<>();
    for (Tool<?, ?> tool : listing.items()) {
      if (matches(tool, options.words())) {
        definitions.add(format.orElse(DefinitionFormat.MCP).define(tool));
        rows.add(List.of(tool.name(), Columns.summary(tool.description())));
      }
    }
    if (format.isPresent()) {
      context.printer().data(definitions);
    } else {
      context.printer().listing(definitions, rows);
    }
    if (rows.isEmpty()) {
      context.printer().notice("No tool matches.");
    }
    return 0;
  }

  private static boolean matches(Tool<?, ?> tool, List<String> query) {
    String text = fold(tool.name() + " " + tool.description());
    return query.stream().allMatch(word -> text.contains(fold(word)));
  }

  private static String fold(String text) {
    return text.toLowerCase(Locale.ROOT).replace('-', '_');
  }
}
