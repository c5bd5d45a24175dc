package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.cli.TextInputs;
import dev.toolhost.app.cli.ToolArguments;
import dev.toolhost.runtime.call.ToolCall;

/** How {@code run} and {@code explain} name a tool and its input. */
final class CallSyntax {
  private CallSyntax() {}

  static Syntax define(Syntax syntax) {
    return syntax
        .option("--tool", "NAME", "The tool. Required.")
        .option(
            "--input",
            "JSON|YAML|@FILE|-",
            "The input as one object. key=value words replace its keys.")
        .toolArguments();
  }

  static ToolCall call(Options options, CommandContext context) throws ToolException {
    String name = options.required("--tool");
    TextInputs files = new TextInputs(context.invocation());
    ObjectNode base = files.readObject(options.value("--input"));
    return options.words().isEmpty()
        ? ToolCall.of(name, base)
        : ToolCall.of(
            name, tool -> new ToolArguments(tool.parameters(), files).parse(base, options.words()));
  }
}
