package dev.toolhost.mcp.client;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Pauses that double while attempts fail in quick succession, and start afresh after one lasts. */
final class Backoff {
  private static final long FIRST_MILLIS = 500;
  private static final long LONGEST_MILLIS = 60_000;
  private static final long LASTING_MILLIS = 10_000;

  private final LongSupplier nanos;
  private long pause;
  private long lastAskedAt;

  Backoff() {
    this(System::nanoTime);
  }

  Backoff(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** How long to wait before the next attempt. */
  synchronized long nextMillis() {
    long now = nanos.getAsLong();
    boolean lasted = TimeUnit.NANOSECONDS.toMillis(now - lastAskedAt) > pause + LASTING_MILLIS;
    pause = pause == 0 || lasted ? FIRST_MILLIS : Math.min(2 * pause, LONGEST_MILLIS);
    lastAskedAt = now;
    return pause;
  }
}
