package dev.toolhost.app.cli;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.render.Printer;
import dev.toolhost.app.render.ResultText;
import dev.toolhost.app.workspace.Shared;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.SessionOptions;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a running subcommand works with. The workspace and session open on first use. */
public final class CommandContext implements AutoCloseable {
  private static final String DEFAULT_SESSION = "default";

  private final Cli cli;
  private final Invocation invocation;
  private final Options options;
  private final Printer printer;
  private final @Nullable CommandContext outer;
  private volatile Consumer<String> notices;
  private @Nullable Shared shared;
  private @Nullable Workspace workspace;
  private @Nullable Session session;

  CommandContext(
      Cli cli,
      Invocation invocation,
      Options options,
      Printer printer,
      @Nullable CommandContext outer)
      throws ToolException {
    requireText(invocation.arguments());
    this.cli = cli;
    this.invocation = invocation;
    this.options = options;
    this.printer = printer;
    this.outer = outer;
    this.notices = printer::notice;
  }

  /** The JVM turns bytes that are not UTF-8 into U+FFFD, which a tool would then save. */
  private static void requireText(List<String> arguments) throws ToolException {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i).contains("\uFFFD") && !commandLineIsText()) {
        throw Options.usage(
            "Argument "
                + (i + 1)
                + " holds bytes that are not UTF-8. Convert it first, as with iconv.");
      }
    }
  }

  private static boolean commandLineIsText() {
    try {
      Files.readString(Path.of("/proc/self/cmdline"));
      return true;
    } catch (IOException e) {
      return !(e instanceof CharacterCodingException);
    }
  }

  public Cli cli() {
    return cli;
  }

  public Invocation invocation() {
    return invocation;
  }

  public Printer printer() {
    return printer;
  }

  /** Sends the workspace's warnings somewhere other than standard error. */
  public void redirectNotices(Consumer<String> listener) {
    notices = listener;
  }

  /** Whether this runs inside another command, as a slash command of the REPL does. */
  public boolean isNested() {
    return outer != null;
  }

  /** Has the workspace, which must not be open yet, use these and leave their servers running. */
  public void share(Shared parts) {
    shared = parts;
  }

  /** The host that the flags describe, not yet built. */
  public HostBuilder hostBuilder() throws ToolException {
    return outer != null
        ? outer.hostBuilder()
        : CommonFlags.host(options, invocation).notices(notice -> notices.accept(notice));
  }

  public Workspace workspace() throws ToolException {
    if (outer != null) {
      return outer.workspace();
    }
    if (workspace == null) {
      workspace =
          shared == null
              ? new Workspace(hostBuilder(), false)
              : new Workspace(hostBuilder(), shared);
    }
    return workspace;
  }

  public ToolHost host() throws ToolException {
    return workspace().host();
  }

  /** The session that {@link #openSession} opened, or else one that lasts for a single call. */
  public Session session() throws ToolException {
    if (outer != null) {
      return outer.session();
    }
    if (session == null) {
      String name = Objects.requireNonNullElse(options.value("--session"), DEFAULT_SESSION);
      session = host().openSession(new SessionOptions("run", name, true));
    }
    return session;
  }

  /** Opens a session for many calls. It is kept only if {@code --session} names it. */
  public Session openSession(String frontEnd) throws ToolException {
    session = host().openSession(new SessionOptions(frontEnd, options.value("--session"), false));
    return session;
  }

  /** Prints an outcome and gives its exit code. */
  public int report(Outcome outcome) throws ToolException {
    printer.outcome(outcome, resultText());
    if (options.has("--verbose")) {
      printer.notice(outcome.tool() + " took " + outcome.duration().toMillis() + " ms.");
    }
    return outcome.exitCode();
  }

  public ResultText resultText() throws ToolException {
    return new ResultText(host().configuration().last().spills());
  }

  @Override
  public void close() {
    // A pending cancel has done its work, and must not cut the cleaning up short.
    boolean interrupted = Thread.interrupted();
    if (workspace != null) {
      workspace.close();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
