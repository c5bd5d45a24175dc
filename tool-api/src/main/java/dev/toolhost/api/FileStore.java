package dev.toolhost.api;

import java.io.IOException;
import java.nio.file.Path;

/** Saves files so that a killed process or a full disk leaves the old content or the new. */
public interface FileStore {
  /** Work done while holding a lock. */
  @FunctionalInterface
  interface Locked<T> {
    T run() throws IOException, ToolException, InterruptedException;
  }

  /**
   * Creates or replaces a file, and creates its folders. Mode, owner, symbolic links and hard links
   * survive; a new file follows the umask.
   */
  void save(Path file, byte[] content) throws IOException;

  /** Like {@link #save}, but the file, and any folder made for it, is for this user only. */
  void savePrivate(Path file, byte[] content) throws IOException;

  /** Runs the work while no other thread or toolhost process holds this file's lock. */
  <T> T locked(Path file, Locked<T> work) throws IOException, ToolException, InterruptedException;
}
