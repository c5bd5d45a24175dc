package dev.toolhost.app.daemon;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Client;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.util.OptionalInt;

/** Applies {@code daemon.autoStart} to a command that no daemon has taken. */
public final class AutoStart {
  private AutoStart() {}

  /** The first call goes to the new daemon too, so that its server's state is kept. */
  public static Subcommand around(Subcommand command) {
    return new Intercepted(command, AutoStart::run);
  }

  private static int run(Subcommand command, Options options, CommandContext context)
      throws ToolException, InterruptedException {
    if (context.isNested()) {
      return command.run(options, context);
    }
    Preview preview = Preview.open(context);
    Invocation invocation = context.invocation();
    if (preview.daemon().autoStart() && start(preview.settings(), context)) {
      Client client = new Client(invocation);
      try {
        OptionalInt exitCode = client.offer();
        if (exitCode.isPresent()) {
          return exitCode.getAsInt();
        }
      } catch (IOException e) {
        throw LostDaemon.failure(e);
      }
      invocation = client.declined();
    }
    preview.printNotices(context);
    return invocation.in().equals(context.invocation().in())
        ? command.run(options, context)
        : context.cli().run(invocation, context);
  }

  private static boolean start(Settings settings, CommandContext context)
      throws InterruptedException {
    try {
      new Control(Address.of(context.invocation(), settings.projectRoot())).start(settings);
      return true;
    } catch (ToolException e) {
      context.printer().notice(e.getMessage());
      return false;
    }
  }
}
