package dev.toolhost.mcp.transport;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Decides how long a server that was only read from may take to leave before it gets SIGTERM. */
final class ExitGrace {
  private static final Duration SHORTEST = Duration.ofMillis(40);
  private static final Duration LONGEST = Duration.ofSeconds(2);
  private static final int SHARE_OF_LIFE = 20;

  private ExitGrace() {}

  /**
   * Says whether the process left by itself. Many servers merely sit out a timer, which would cost
   * a short run more than its call. So a young server is waited for only while it uses the
   * processor; an older one, with more to save, may also be idle for longer.
   */
  static boolean await(Process process, Duration age) throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST.toNanos();
    long idle = Math.max(SHORTEST.toNanos(), age.toNanos() / SHARE_OF_LIFE);
    if (process.waitFor(SHORTEST.toNanos() / 2, TimeUnit.NANOSECONDS)) {
      return true;
    }
    long used = processorTime(process);
    while (!process.waitFor(Math.min(idle, deadline - System.nanoTime()), TimeUnit.NANOSECONDS)) {
      long before = used;
      used = processorTime(process);
      if (used == before || System.nanoTime() - deadline >= 0) {
        return false;
      }
    }
    return true;
  }

  /** With its descendants, since the process is often only a launcher. */
  private static long processorTime(Process process) {
    long nanos = processorTime(process.toHandle());
    for (ProcessHandle descendant : process.descendants().toList()) {
      nanos += processorTime(descendant);
    }
    return nanos;
  }

  private static long processorTime(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
  }
}
