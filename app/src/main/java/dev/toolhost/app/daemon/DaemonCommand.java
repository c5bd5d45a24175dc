package dev.toolhost.app.daemon;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Message;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Starts, stops and shows the project's daemon. */
public final class DaemonCommand implements Subcommand {
  private static final int LOCK_TRIES = 200;
  private static final int LOCK_RETRY_MILLIS = 50;

  @Override
  public String name() {
    return "daemon";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("Keep toolhost and its MCP servers running between calls.")
        .examples("toolhost daemon start", "toolhost daemon status --output json");
  }

  @Override
  public List<Subcommand> children() {
    return List.of(new Verb("start"), new Verb("stop"), new Verb("status"));
  }

  private record Verb(String name) implements Subcommand {
    @Override
    public void define(Syntax syntax) {
      switch (name) {
        case "start" ->
            syntax
                .about("Start this project's daemon, unless it is running.")
                .flag("--foreground", "Be the daemon, as under a service manager.")
                .examples("toolhost daemon start");
        case "stop" ->
            syntax
                .about("Cancel its calls, stop its servers, and end it.")
                .examples("toolhost daemon stop");
        default ->
            syntax
                .about("Show whether it runs, and its servers.")
                .examples("toolhost daemon status --output json");
      }
    }

    @Override
    public int run(Options options, CommandContext context)
        throws ToolException, InterruptedException {
      return switch (name) {
        case "start" -> start(options, context);
        case "stop" -> stop(context);
        default -> status(context);
      };
    }
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    return status(context);
  }

  private static int status(CommandContext context) throws ToolException, InterruptedException {
    Optional<Control.Status> status = control(context).status();
    if (status.isPresent()) {
      print(status.get(), context);
    } else {
      context
          .printer()
          .answer(Json.object().put("running", false), () -> "The daemon is not running.");
    }
    return 0;
  }

  private static int start(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Preview preview = Preview.open(context);
    preview.printNotices(context);
    Settings settings = preview.settings();
    Control control = new Control(Address.of(context.invocation(), settings.projectRoot()));
    if (options.has("--foreground")) {
      DaemonThreads.start("toolhost-sweep", context.host().configuration().last().spills()::sweep);
      serve(control, settings, context.printer()::notice);
    } else {
      print(control.start(settings), context);
    }
    return 0;
  }

  private static void serve(Control control, Settings settings, Consumer<String> notices)
      throws ToolException, InterruptedException {
    try {
      // One that is ending holds the lock until its servers have stopped.
      for (int tries = 0; tries < LOCK_TRIES; tries++) {
        Optional<Listener> listener = Listener.open(control.address());
        if (listener.isPresent()) {
          new Daemon(listener.get(), settings, notices).serve();
          return;
        }
        if (control.status().isPresent()) {
          break;
        }
        Thread.sleep(LOCK_RETRY_MILLIS);
      }
    } catch (IOException e) {
      throw ToolException.cannot("listen at " + control.address().socket(), e);
    }
    throw new ToolException("This project has a daemon already. End it with: toolhost daemon stop");
  }

  private static int stop(CommandContext context) throws ToolException, InterruptedException {
    boolean stopped = control(context).end(Message.Kind.STOP);
    context
        .printer()
        .answer(
            Json.object().put("running", false).put("stopped", stopped),
            () -> stopped ? "The daemon has stopped." : "The daemon is not running.");
    return 0;
  }

  private static Control control(CommandContext context) throws ToolException {
    try {
      Path root = Settings.findProjectRoot(context.hostBuilder().request());
      return new Control(Address.of(context.invocation(), root));
    } catch (ToolException e) {
      // A broken settings.json hides the root, which is no reason to leave a daemon running.
      Address nearest = Address.nearest(context.invocation());
      if (nearest == null || e.kind() != ErrorKind.SETTINGS) {
        throw e;
      }
      return new Control(nearest);
    }
  }

  private static void print(Control.Status status, CommandContext context) {
    ObjectNode report = status.report().put("sameBuild", status.sameBuild());
    List<String> servers = new ArrayList<>();
    report.path("servers").forEach(server -> servers.add(server.asText()));
    String text =
        "The daemon is running for %s, as process %s.\nCalls: %s\nServers: %s\nIt ends after %s s without a call."
            .formatted(
                report.path("project").asText(),
                report.path("pid"),
                report.path("calls"),
                servers.isEmpty() ? "none" : String.join(", ", servers),
                report.path("idleSeconds"));
    String advice =
        "\nIt is of another build, so calls run without it. Replace it with: toolhost daemon start";
    context.printer().answer(report, () -> status.sameBuild() ? text : text + advice);
  }
}
