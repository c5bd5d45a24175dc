package dev.toolhost.app.command;

import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.dialog.Answers;
import dev.toolhost.app.dialog.Dialog;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import org.jspecify.annotations.Nullable;

/** Makes a subcommand's one call, on behalf of whoever typed it. */
final class Calls {
  private Calls() {}

  static Syntax define(Syntax syntax) {
    return syntax
        .flag("--no-spill", "Print the whole result, however large.")
        .repeatable(
            "--answer",
            "key=value",
            "Answer a field that a server asks for. action=accept agrees to a request with no fields.");
  }

  /** Runs {@code unlisted}, if given, in place of the tool that the call names. */
  static Outcome make(
      ToolCall call, @Nullable Tool<?, ?> unlisted, Options options, CommandContext context)
      throws ToolException, InterruptedException {
    return dialog(options, context).call(call.withSpill(!options.has("--no-spill")), unlisted);
  }

  static Dialog dialog(Options options, CommandContext context) throws ToolException {
    return new Dialog(context, context.invocation(), new Answers(options.values("--answer")));
  }
}
