package dev.toolhost.api;

import java.nio.file.Path;

/** The runtime's services, for the length of one call. */
public interface ToolContext {
  SessionState session();

  /**
   * Makes a user's path absolute, from the session's working directory, and expands {@code ~/}.
   * Links are kept. Use it in both {@code accesses} and {@code execute}, so that they agree.
   */
  Path resolve(String path);

  /** Judges something that the call found on its way, such as a redirect. It may ask the user. */
  void check(Access access) throws ToolException, InterruptedException;

  /**
   * Whether a file or folder met below one of this call's declared reads may be shown. It never
   * asks, does no I/O, and is safe on any thread, so a walk can call it for every entry.
   *
   * @param realPath the same entry with every link resolved
   */
  boolean mayRead(Path path, Path realPath);

  /** Starts processes, inside the sandbox where there is one. */
  ProcessStarter processes();

  FileStore files();

  /**
   * This call's streaming output. If the call fails or times out, the error keeps what it holds.
   */
  Output output();

  Caller caller();

  /**
   * Runs the action, on another thread, if the call is cancelled or times out. Needed only for work
   * that an interrupt does not stop.
   */
  void onCancel(Runnable action);
}
