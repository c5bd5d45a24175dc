package dev.toolhost.runtime.call;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A call in flight, which can be stopped from any thread. */
public final class RunningCall {
  /** How long a stopped tool has to wind up before its caller is answered without it. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private final Alarms timer;
  private final Executor workers;
  private final Consumer<ToolException> abandon;
  private final List<Runnable> cancelActions = new ArrayList<>();
  private @Nullable Thread worker;
  private @Nullable Future<?> alarm;
  private @Nullable ToolException stopReason;
  private boolean finished;

  RunningCall(Alarms timer, Executor workers, Consumer<ToolException> abandon) {
    this.timer = timer;
    this.workers = workers;
    this.abandon = abandon;
  }

  /** Always completes normally: a failure is an outcome too. */
  public CompletableFuture<Outcome> outcome() {
    return outcome;
  }

  /** Waits for the outcome. An interrupt cancels the call, and stays set on the thread. */
  public Outcome await() {
    try {
      return outcome.get();
    } catch (InterruptedException e) {
      cancel();
      Thread.currentThread().interrupt();
      return outcome.join();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  public void cancel() {
    stop(new ToolException(ErrorKind.CANCELLED, "The call was cancelled."));
  }

  /** Takes the current thread as the one to interrupt. */
  synchronized void begin() throws ToolException {
    throwIfStopped();
    worker = Thread.currentThread();
  }

  /** The tool has stopped, so the interrupt and any alarm have done their work. */
  synchronized void windUp() {
    if (alarm != null) {
      alarm.cancel(false);
    }
    Thread.interrupted();
  }

  /** After this, nothing interrupts the worker, which may go on to other calls. */
  synchronized void finish() {
    finished = true;
    worker = null;
    windUp();
  }

  synchronized void throwIfStopped() throws ToolException {
    if (stopReason != null) {
      throw stopReason;
    }
  }

  synchronized @Nullable ToolException stopReason() {
    return stopReason;
  }

  /** Stops the call when the rest of its time has passed, unless it is disarmed first. */
  synchronized void arm(Duration limit, Duration used) {
    if (stopReason == null) {
      alarm = timer.after(limit.minus(used), () -> stop(timedOut(limit)));
    }
  }

  synchronized void disarm() {
    if (alarm != null && stopReason == null) {
      alarm.cancel(false);
    }
  }

  synchronized void onCancel(Runnable action) {
    if (stopReason == null) {
      cancelActions.add(action);
    } else {
      workers.execute(action);
    }
  }

  private synchronized void stop(ToolException reason) {
    if (finished || stopReason != null) {
      return;
    }
    disarm();
    stopReason = reason;
    if (worker != null) {
      worker.interrupt();
    }
    cancelActions.forEach(workers::execute);
    ToolException unheeded =
        new ToolException(
            reason.kind(),
            reason.getMessage() + " The tool did not stop, and may still be running.");
    alarm = timer.after(GRACE, () -> workers.execute(() -> abandon.accept(unheeded)));
  }

  private static ToolException timedOut(Duration limit) {
    String span = limit.toMillisPart() == 0 ? limit.toSeconds() + " s" : limit.toMillis() + " ms";
    return new ToolException(
        ErrorKind.TIMEOUT,
        "The call timed out after "
            + span
            + " and was stopped. Give it a longer timeout, or less to do.");
  }
}
