package dev.toolhost.app.command;

import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import org.jspecify.annotations.Nullable;

/** Makes a subcommand's one call, on behalf of whoever typed it. */
final class Calls {
  private Calls() {}

  /** Runs {@code unlisted}, if given, in place of the tool that the call names. */
  static Outcome make(
      ToolCall call, @Nullable Tool<?, ?> unlisted, Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Session session = context.session();
    return (unlisted == null ? session.start(call) : session.start(unlisted, call)).await();
  }
}
