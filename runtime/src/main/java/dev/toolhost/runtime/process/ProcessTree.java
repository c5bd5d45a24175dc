package dev.toolhost.runtime.process;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ProcessStarter;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One started process and its descendants. */
final class ProcessTree implements ChildProcess, ProcessStarter.Standby {
  static final Duration SHORT_GRACE = Duration.ofMillis(500);

  /** A process stuck in the kernel survives SIGKILL, and must not hold the host up. */
  private static final Duration KILL_WAIT = Duration.ofSeconds(2);

  private static final long LONGEST_PAUSE_MILLIS = 32;

  private final Process process;
  private final Descendants descendants;
  private final Set<ProcessTree> owner;

  ProcessTree(Process process, Descendants descendants, Set<ProcessTree> owner) {
    this.process = process;
    this.descendants = descendants;
    this.owner = owner;
  }

  @Override
  public Process process() {
    return process;
  }

  @Override
  public ChildProcess claim() {
    descendants.startFromNow();
    return this;
  }

  @Override
  public boolean isTreeAlive() {
    return process.isAlive() || !descendants.living().isEmpty();
  }

  @Override
  public void endTree(Duration grace) {
    end(List.of(this), grace);
  }

  @Override
  public void close() {
    endTree(SHORT_GRACE);
    owner.remove(this);
    closeQuietly(process.getOutputStream());
    closeQuietly(process.getInputStream());
    closeQuietly(process.getErrorStream());
  }

  /** Ends the trees together, within one grace period. An interrupt does not cut this short. */
  static void end(List<ProcessTree> trees, Duration grace) {
    List<ProcessHandle> living = living(trees);
    if (living.isEmpty()) {
      return;
    }
    living.forEach(ProcessHandle::destroy);
    long killAt = System.nanoTime() + grace.toNanos();
    boolean interrupted = false;
    long pause = 1;
    while (!living.isEmpty() && System.nanoTime() - killAt < KILL_WAIT.toNanos()) {
      if (System.nanoTime() - killAt >= 0) {
        living.forEach(ProcessHandle::destroyForcibly);
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        interrupted = true;
      }
      pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      living = living(trees);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static List<ProcessHandle> living(List<ProcessTree> trees) {
    List<ProcessHandle> living = new ArrayList<>();
    for (ProcessTree tree : trees) {
      living.addAll(tree.descendants.living());
    }
    return living;
  }

  private static void closeQuietly(Closeable stream) {
    try {
      stream.close();
    } catch (IOException brokenPipe) {
      // Nobody is left to take what was still buffered.
    }
  }
}
