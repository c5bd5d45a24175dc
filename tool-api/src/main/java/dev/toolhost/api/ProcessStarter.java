package dev.toolhost.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts child processes. None of them, or of their descendants, outlives the host. */
@FunctionalInterface
public interface ProcessStarter {
  /**
   * A process to start.
   *
   * @param command the program, looked up on {@code environment}'s PATH, and its arguments
   * @param environment the child's whole environment
   * @param mergeErrors send standard error to standard output
   */
  record Spec(
      List<String> command, Path directory, Map<String, String> environment, boolean mergeErrors) {}

  /** A process that waits for its input, and starts no other until it is claimed. */
  interface Standby extends AutoCloseable {
    /** Call it before giving the process its input. */
    ChildProcess claim();

    @Override
    void close();
  }

  /** Empty where a process must be started when it is needed, as in a sandbox, whose mounts age. */
  default Optional<Standby> startAhead(Spec spec) throws IOException {
    return Optional.empty();
  }

  /** The caller closes the result. */
  ChildProcess start(Spec spec) throws IOException;
}
