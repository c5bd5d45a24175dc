package dev.toolhost.mcp.client;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A server's current connection. Threads that need one at the same time share a single attempt. */
final class Connector {
  /** What connecting means for a server. */
  interface Steps {
    Connection open() throws ToolException, InterruptedException;

    /** Must not block. */
    void stateChanged();

    /** Runs after each success, once the threads that waited have been let go. */
    void afterConnecting(Connection connection);
  }

  /** For this long, a failed start that nobody has heard of answers for the next one. */
  private static final long UNHEARD_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** A start that took longer than this to fail is not repeated by listings for a while. */
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final long REST_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Steps steps;
  private final ServerLog log;
  private final Executor threads;
  private volatile @Nullable Connection live;
  private @Nullable CompletableFuture<Connection> starting;
  private @Nullable ToolException problem;
  private long failedAt;
  private boolean unheard;
  private boolean failedSlowly;

  Connector(Steps steps, ServerLog log, Executor threads) {
    this.steps = steps;
    this.log = log;
    this.threads = threads;
  }

  @Nullable Connection live() {
    return live;
  }

  synchronized boolean isStarting() {
    return starting != null;
  }

  /** Why the last attempt failed, or the last connection ended. */
  synchronized @Nullable ToolException problem() {
    return problem;
  }

  /** Starts connecting in the background, unless that is under way or done. */
  synchronized void start() {
    if (live == null && starting == null) {
      CompletableFuture<Connection> attempt = new CompletableFuture<>();
      starting = attempt;
      threads.execute(() -> connect(attempt));
      steps.stateChanged();
    }
  }

  Connection connection() throws ToolException, InterruptedException {
    Connection connection = live;
    try {
      return connection != null ? connection : attempt().get();
    } catch (ExecutionException e) {
      synchronized (this) {
        unheard = false;
      }
      throw (ToolException) Objects.requireNonNull(e.getCause());
    }
  }

  private synchronized CompletableFuture<Connection> attempt() {
    if (unheard
        && problem != null
        && starting == null
        && System.nanoTime() - failedAt < UNHEARD_NANOS) {
      return CompletableFuture.failedFuture(problem);
    }
    start();
    return starting != null ? starting : CompletableFuture.completedFuture(live);
  }

  /** Keeps a server that hangs from holding up one listing after another. */
  synchronized void requireWorthListing() throws ToolException {
    if (problem != null && failedSlowly && System.nanoTime() - failedAt < REST_NANOS) {
      throw problem;
    }
  }

  /** Says whether that connection was the current one. */
  synchronized boolean lost(Connection connection, ToolException why) {
    if (!connection.equals(live)) {
      return false;
    }
    live = null;
    problem = why;
    unheard = false;
    failedSlowly = false;
    steps.stateChanged();
    return true;
  }

  synchronized void forgetFailure() {
    problem = null;
  }

  /** Runs what ends every connection, and waits for an attempt that this cuts short. */
  void stop(Runnable hangUp) {
    CompletableFuture<Connection> attempt;
    synchronized (this) {
      attempt = starting;
    }
    hangUp.run();
    if (attempt != null) {
      attempt.handle((connection, failure) -> true).join();
    }
    forgetFailure();
  }

  private void connect(CompletableFuture<Connection> attempt) {
    long began = System.nanoTime();
    try {
      attempt.complete(succeeded(steps.open()));
    } catch (ToolException e) {
      attempt.completeExceptionally(failed(e, began));
    } catch (InterruptedException | RuntimeException | LinkageError | OutOfMemoryError e) {
      attempt.completeExceptionally(
          failed(
              new ToolException(
                  ErrorKind.INTERNAL, log.redact("Connecting to a server failed: " + e), e),
              began));
    }
    steps.stateChanged();
    Connection connection = live;
    if (connection != null) {
      steps.afterConnecting(connection);
    }
  }

  private synchronized Connection succeeded(Connection connection) {
    starting = null;
    problem = null;
    live = connection.isUsable() ? connection : null;
    return connection;
  }

  private synchronized ToolException failed(ToolException failure, long began) {
    starting = null;
    problem = failure;
    failedAt = System.nanoTime();
    unheard = true;
    failedSlowly = failedAt - began > SLOW_NANOS;
    return failure;
  }
}
