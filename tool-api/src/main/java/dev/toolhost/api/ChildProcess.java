package dev.toolhost.api;

import java.time.Duration;

/** A running process together with everything that it starts. */
public interface ChildProcess extends AutoCloseable {
  /** For its streams and exit status. End it through this interface, not {@code destroy}. */
  Process process();

  /** Whether the process, or anything that it started, still runs. */
  boolean isTreeAlive();

  /** Sends SIGTERM to the whole tree, and SIGKILL to whatever is left after the grace period. */
  void endTree(Duration grace);

  /** Ends the tree after a short grace period and closes the streams. Safe to call twice. */
  @Override
  void close();
}
