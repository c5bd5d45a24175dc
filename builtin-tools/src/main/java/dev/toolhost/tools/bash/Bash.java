package dev.toolhost.tools.bash;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Hint;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.SessionState;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.text.Encoding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a bash script in the session's working directory, and follows its {@code cd}. */
public final class Bash implements Tool<Bash.Input, ToolResult> {
  static final int MAX_RESULT_CHARS = 30_000;
  static final long MAX_TIMEOUT_MILLIS = 86_400_000;

  public record Input(
      @Bounds(min = 1) String command,
      @JsonPropertyDescription("Milliseconds. Default 120000; none in the background.")
          @Bounds(min = 1, max = MAX_TIMEOUT_MILLIS)
          @Nullable Long timeout,
      @JsonPropertyDescription("What the command does, in a few words.")
          @Nullable String description,
      @JsonProperty("run_in_background")
          @JsonPropertyDescription("Return a task id at once, for TaskOutput and TaskStop.")
          boolean runInBackground) {}

  @Override
  public String name() {
    return "Bash";
  }

  @Override
  public String description() {
    return "Runs a bash command and returns its output, with stderr merged in. A non-zero exit is an error."
        + " The working directory lasts between calls; variables do not. There is no terminal and no stdin."
        + " A timeout ends the command and all it started. Long output is saved to a file, and both ends are shown."
        + " Prefer Read, Edit, Glob and Grep for files.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.DESTRUCTIVE, Hint.OPEN_WORLD);
  }

  @Override
  public int maxResultSizeChars() {
    return MAX_RESULT_CHARS;
  }

  @Override
  public Duration timeout(Input input) {
    return input.timeout() == null || input.runInBackground()
        ? Tool.super.timeout(input)
        : Duration.ofMillis(input.timeout());
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of(Access.shell(input.command(), context.session().workingDirectory()));
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    requireWholeText(input.command());
    requireDirectory(context.session());
    return input.runInBackground() ? startTask(input, context) : run(input.command(), context);
  }

  private static ToolResult startTask(Input input, ToolContext context) throws ToolException {
    if (context.session().isOneShot()) {
      throw ToolException.invalidInput(
          "A background task needs a session to own it, and this one ends with the call."
              + " Leave out run_in_background, or use the REPL, `toolhost batch` or `toolhost serve`.");
    }
    BackgroundTasks tasks = BackgroundTasks.of(context.session());
    tasks.requireRoom();
    Backlog backlog = new Backlog(context.session().environment());
    Shell shell = Shell.start(input.command(), context, backlog);
    String id = tasks.add(input.command(), shell, backlog, input.timeout());
    return ToolResult.ofText(
        "Started task " + id + ". Read it with TaskOutput, or end it with TaskStop.");
  }

  private static ToolResult run(String command, ToolContext context)
      throws ToolException, InterruptedException {
    CallOutput output = new CallOutput(context.output(), context.caller());
    Shell shell = Shell.start(command, context, output);
    boolean handedOver = false;
    int status;
    try {
      status = shell.await();
      Shell.Report report = shell.report();
      output.line(report.complaints());
      follow(report.directory(), context.session(), output);
      handedOver = shell.isTreeAlive() && handOver(command, shell, context.session(), output);
    } finally {
      if (!handedOver) {
        shell.close();
      }
    }
    Shell.prepareNext(context);
    if (status != 0) {
      throw new ToolException(
          "Exit code " + status + (output.isEmpty() ? ", with no output." : "."));
    }
    return context.output().finish();
  }

  /** Gives the session what the command left running, as with {@code server &}. */
  private static boolean handOver(
      String command, Shell shell, SessionState session, CallOutput output) {
    if (session.isOneShot()) {
      output.line(
          "[Processes that the command left running were ended, since the session ends with this call.]");
      return false;
    }
    Backlog backlog = new Backlog(session.environment());
    shell.redirect(backlog);
    String id = BackgroundTasks.of(session).add(command, shell, backlog, null);
    output.line("[Processes that the command left running are now task " + id + ".]");
    return true;
  }

  private static void follow(@Nullable Path reached, SessionState session, CallOutput output) {
    Path start = session.workingDirectory();
    // A command that stayed put must not undo the cd of one that ran beside it.
    if (reached == null || reached.equals(start) || reached.equals(RealPath.of(start))) {
      return;
    }
    if (Files.isDirectory(reached)) {
      session.changeDirectory(reached);
      if (!session.isOneShot() && !reached.startsWith(session.projectRoot())) {
        output.line("[The working directory is now " + reached + ", outside the project.]");
      }
    } else {
      output.line(
          "["
              + reached
              + " did not outlast the command, so the working directory is still "
              + start
              + ".]");
    }
  }

  /** Running it anywhere else would not be the command that was approved. */
  private static void requireDirectory(SessionState session) throws ToolException {
    Path directory = session.workingDirectory();
    if (!Files.isDirectory(directory)) {
      session.changeDirectory(session.projectRoot());
      throw new ToolException(
          "The working directory "
              + directory
              + " no longer exists, so nothing was run. It is now "
              + session.projectRoot()
              + "; run the command again if it should run there.");
    }
  }

  /** Bash would get other text than the rules judged: cut at a NUL, or with a wildcard put in. */
  private static void requireWholeText(String command) throws ToolException {
    Encoding.requireWellFormed(command, "command");
    if (command.indexOf('\0') >= 0) {
      throw ToolException.invalidInput(
          "command holds a NUL, which bash cannot take. Write that byte with printf.");
    }
  }
}
