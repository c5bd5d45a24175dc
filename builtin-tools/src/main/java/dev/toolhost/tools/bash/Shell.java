package dev.toolhost.tools.bash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.SessionState;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One bash process that runs one script, with everything that the script starts. */
final class Shell implements AutoCloseable {
  private static final String REPORT =
      "builtin printf \"\\0\" >&187 && builtin pwd -P >&187 || builtin true";

  /**
   * The script arrives on standard input, so it is never quoted and has no size limit, and its
   * closing NUL shows that it is whole. The last directory goes out on what was standard error,
   * moved to a descriptor that scripts do not use. It is reported twice, since a script may either
   * exit early or replace the trap. All on one line, so that the script's line numbers are its own.
   */
  private static final String DRIVER =
      "IFS= builtin read -r -d '' BASH_EXECUTION_STRING || builtin exit 125;"
          + " SECONDS=0; exec 187>&2 2>&1 </dev/null;"
          + " builtin trap '{ "
          + REPORT
          + "; } >/dev/null 2>&1' EXIT;"
          + " builtin eval -- \"$BASH_EXECUTION_STRING\";"
          + " { toolhost_status=$?; builtin trap - DEBUG; builtin set +xv; "
          + REPORT
          + "; } >/dev/null 2>&1;"
          + " builtin exit \"$toolhost_status\"";

  /** How long output is awaited from processes that outlive the shell. */
  private static final Duration STRAGGLER_WAIT = Duration.ofMillis(100);

  /**
   * Once the tree is gone its output ends at once, unless it passed the pipe to another process.
   */
  private static final Duration LAST_OUTPUT_WAIT = Duration.ofSeconds(1);

  /**
   * What the shell said outside the script's own output.
   *
   * @param complaints from before the script began, as when bash or the sandbox could not start
   * @param directory where the script ended; null if the shell was killed or replaced
   */
  record Report(String complaints, @Nullable Path directory) {}

  private final ChildProcess child;
  private final Pump pump;

  private Shell(ChildProcess child, Pump pump) {
    this.child = child;
    this.pump = pump;
  }

  static Shell start(String script, ToolContext context, Sink sink) throws ToolException {
    SessionState session = context.session();
    try {
      ChildProcess child =
          session.isOneShot()
              ? context.processes().start(spec(session))
              : SpareShell.of(session).start(context.processes(), spec(session));
      Pump pump = new Pump(child.process(), (script + '\0').getBytes(UTF_8), sink);
      pump.start(session);
      return new Shell(child, pump);
    } catch (IOException e) {
      throw ToolException.cannot("start bash", e);
    }
  }

  /** Gets a shell ready for the session's next script. */
  static void prepareNext(ToolContext context) {
    if (!context.session().isOneShot()) {
      SpareShell.of(context.session()).prepare(context.processes(), spec(context.session()));
    }
  }

  private static ProcessStarter.Spec spec(SessionState session) {
    Path directory = session.workingDirectory();
    Map<String, String> environment = new HashMap<>(session.environment());
    // With the caller's values, cd could go somewhere other than where the rules took it to go.
    environment.put("PWD", directory.toString());
    environment.remove("OLDPWD");
    environment.remove("CDPATH");
    return new ProcessStarter.Spec(
        List.of("bash", "-c", DRIVER, "bash"), directory, environment, false);
  }

  /** Waits for the shell to exit and for what it wrote, and returns its exit code. */
  int await() throws InterruptedException {
    int status = child.process().waitFor();
    if (!pump.awaitEnd(STRAGGLER_WAIT)) {
      pump.awaitCaughtUp(child.isTreeAlive() ? STRAGGLER_WAIT : LAST_OUTPUT_WAIT);
    }
    return status;
  }

  /** Whether the shell itself exited within this time. */
  boolean exitsWithin(long millis) throws InterruptedException {
    return child.process().waitFor(millis, TimeUnit.MILLISECONDS);
  }

  boolean isTreeAlive() {
    return child.isTreeAlive();
  }

  /** Call it once, after {@link #await}. */
  Report report() {
    InputStream channel = child.process().getErrorStream();
    try {
      String text = new String(channel.readNBytes(channel.available()), UTF_8);
      int first = text.indexOf('\0');
      if (first < 0) {
        return new Report(text, null);
      }
      String last = text.substring(text.lastIndexOf('\0') + 1);
      boolean whole = last.startsWith("/") && last.endsWith("\n");
      return new Report(
          text.substring(0, first), whole ? Path.of(last.substring(0, last.length() - 1)) : null);
    } catch (IOException | InvalidPathException e) {
      return new Report(
          "[The command's last directory could not be read: " + e.getMessage() + "]", null);
    }
  }

  /** Sends further output elsewhere. The old sink gets nothing once this returns. */
  void redirect(Sink sink) {
    pump.redirect(sink);
  }

  /** Ends the tree, and takes what it wrote while it ended. */
  @Override
  public void close() {
    child.endTree(Duration.ofMillis(500));
    boolean interrupted = Thread.interrupted();
    try {
      pump.awaitEnd(LAST_OUTPUT_WAIT);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    child.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
