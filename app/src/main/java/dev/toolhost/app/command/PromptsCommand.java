package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.cli.TextInputs;
import dev.toolhost.app.cli.ToolArguments;
import dev.toolhost.app.render.Columns;
import dev.toolhost.app.render.OutputFormat;
import dev.toolhost.app.workspace.PromptCall;
import dev.toolhost.app.workspace.Prompts;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import java.util.ArrayList;
import java.util.List;

/** Lists prompts and fills them in. */
public final class PromptsCommand implements Subcommand {
  @Override
  public String name() {
    return "prompts";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("List or get prompts: message templates that servers and extensions offer.")
        .examples("toolhost prompts list");
  }

  @Override
  public List<Subcommand> children() {
    return List.of(
        new Action(
            "list",
            syntax ->
                syntax
                    .about("List prompts. Optional arguments are in brackets.")
                    .examples("toolhost prompts list"),
            this::run),
        new Action(
            "get",
            syntax ->
                Calls.define(syntax)
                    .about("Fill in a prompt, and print its messages.")
                    .word("NAME", true, "The prompt.")
                    .toolArguments()
                    .examples("toolhost prompts get code-review code@=src/App.java"),
            PromptsCommand::get));
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Listing<PromptSource.Prompt> listing = context.workspace().prompts().list();
    listing.problems().forEach(context.printer()::notice);
    ArrayNode definitions = Json.array();
    List<List<String>> rows = new ArrayList<>();
    for (PromptSource.Prompt prompt : listing.items()) {
      definitions.add(prompt.definition());
      StringBuilder signature = new StringBuilder(Prompts.nameOf(prompt));
      for (JsonNode argument : prompt.definition().path("arguments")) {
        String name = argument.path("name").asText();
        signature.append(argument.path("required").asBoolean() ? " " + name : " [" + name + "]");
      }
      rows.add(
          List.of(
              signature.toString(),
              Columns.summary(prompt.definition().path("description").asText())));
    }
    context.printer().listing(definitions, rows);
    if (rows.isEmpty()) {
      context.printer().notice("There are no prompts.");
    }
    return 0;
  }

  private static PromptSource.Prompt find(String name, Options options, CommandContext context)
      throws ToolException, InterruptedException {
    try {
      return context.workspace().prompts().find(name);
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.UNTRUSTED && Calls.dialog(options, context).offerTrust()) {
        return context.workspace().prompts().find(name);
      }
      throw e;
    }
  }

  private static int get(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    List<String> words = options.words();
    PromptCall prompt = new PromptCall(find(words.get(0), options, context));
    TextInputs files = new TextInputs(context.invocation());
    ObjectNode input =
        new ToolArguments(prompt.parameters(), files)
            .parse(Json.object(), words.subList(1, words.size()));
    Outcome outcome = Calls.make(ToolCall.of(prompt.name(), input), prompt, options, context);
    boolean asText = context.printer().format() == OutputFormat.TEXT;
    return context.report(
        asText
            ? new Outcome(
                outcome.tool(),
                outcome.result().withStructured(null),
                outcome.error(),
                outcome.duration())
            : outcome);
  }
}
