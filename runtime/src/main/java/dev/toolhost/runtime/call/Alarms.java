package dev.toolhost.runtime.call;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Timers that are nearly always cancelled before they ring, as timeouts are. */
public final class Alarms implements AutoCloseable {
  private static final long LEAD_SECONDS = 5;

  private final ScheduledThreadPoolExecutor timer;
  private volatile Future<?> lead = CompletableFuture.completedFuture(null);

  public Alarms(ThreadFactory threads) {
    timer = new ScheduledThreadPoolExecutor(1, threads);
    timer.setRemoveOnCancelPolicy(true);
  }

  /** The action runs on the timer's one thread, so it must not block. */
  Future<?> after(Duration delay, Runnable action) {
    // A new earliest alarm wakes the timer's thread. An empty one in front spares each call that.
    if (lead.isDone()) {
      lead = timer.schedule(() -> {}, LEAD_SECONDS, TimeUnit.SECONDS);
    }
    return timer.schedule(action, TimeUnit.MILLISECONDS.convert(delay), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
