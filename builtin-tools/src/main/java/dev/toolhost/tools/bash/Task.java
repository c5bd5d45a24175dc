package dev.toolhost.tools.bash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.Output;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A command that runs in the background. Its own thread watches it and, in the end, closes it. */
final class Task {
  private static final long TREE_POLL_MILLIS = 250;

  private final String id;
  private final String command;
  private final Shell shell;
  private final Backlog backlog;
  private final @Nullable Long timeoutMillis;
  private final Thread watcher;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile String status = "running";

  Task(String id, String command, Shell shell, Backlog backlog, @Nullable Long timeoutMillis) {
    this.id = id;
    this.command = command;
    this.shell = shell;
    this.backlog = backlog;
    this.timeoutMillis = timeoutMillis;
    watcher = new DaemonThreads("toolhost-task-" + id).newThread(this::watch);
  }

  void start() {
    watcher.start();
  }

  BackgroundTasks.Summary summary() {
    return new BackgroundTasks.Summary(id, command, isRunning(), status);
  }

  boolean isRunning() {
    return ended.getCount() > 0;
  }

  /** Whether forgetting this task would lose nothing but its status. */
  boolean isSpent() {
    return !isRunning() && backlog.isEmpty();
  }

  /** Whether it ended within this time. */
  boolean await(long millis) throws InterruptedException {
    return ended.await(millis, TimeUnit.MILLISECONDS);
  }

  /** Starts to end the tree; {@link #awaitEnd} waits for that. */
  void stop() {
    watcher.interrupt();
  }

  void awaitEnd() throws InterruptedException {
    ended.await();
  }

  void discardOutput() {
    backlog.close();
  }

  /** The status, then the output since the last report. */
  ToolResult report(Output output) throws ToolException {
    // The status is read first, so that an ended one is never shown with output still to come.
    output.append("Task " + id + ": " + status + ".");
    if (backlog.isEmpty()) {
      output.append(" No new output.");
    }
    output.append("\n");
    try {
      backlog.moveTo(output);
    } catch (IOException e) {
      throw ToolException.cannot("read the output of task " + id, e);
    }
    return output.finish();
  }

  private void watch() {
    String outcome = "stopped";
    try {
      outcome = awaitOutcome();
    } catch (InterruptedException stopped) {
      // Closing the shell ends the tree.
    } finally {
      shell.close();
      status = outcome;
      ended.countDown();
    }
  }

  private String awaitOutcome() throws InterruptedException {
    long startedAt = System.nanoTime();
    long limit = timeoutMillis == null ? Long.MAX_VALUE : timeoutMillis;
    String timedOut = "timed out after " + limit + " ms";
    if (!shell.exitsWithin(limit)) {
      return timedOut;
    }
    int code = shell.await();
    byte[] complaints = shell.report().complaints().getBytes(UTF_8);
    backlog.accept(complaints, complaints.length);
    while (shell.isTreeAlive()) {
      if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt) > limit) {
        return timedOut;
      }
      Thread.sleep(TREE_POLL_MILLIS);
    }
    return (code == 0 ? "completed" : "failed") + ", exit code " + code;
  }
}
