package dev.toolhost.api;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What belongs to one user's or client's series of calls, rather than to the process. */
public interface SessionState {
  Path projectRoot();

  Path workingDirectory();

  void changeDirectory(Path directory);

  /** The caller's environment with the {@code env} setting applied. */
  Map<String, String> environment();

  /** True where the session ends with this call, so that nothing would own background work. */
  boolean isOneShot();

  /**
   * A private folder, which may not exist yet, shared by every process that opens this project's
   * session of this name. Empty where the session has no name and so is not kept.
   */
  Optional<Path> storage();

  /**
   * A folder, which may not exist yet, for what can be made again. Writes there by tools always
   * ask.
   */
  Path cacheFolder();

  /** The session's one value of this type. If {@link AutoCloseable}, it closes with the session. */
  <T> T value(Class<T> type, Supplier<T> initial);
}
