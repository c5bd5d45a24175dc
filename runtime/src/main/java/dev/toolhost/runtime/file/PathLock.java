package dev.toolhost.runtime.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock on a path, between threads and between processes. Each path stands for one byte
 * of a single lock file, so locks leave nothing beside the user's files.
 */
final class PathLock implements AutoCloseable {
  private static final int RETRY_MILLIS = 5;

  // Static because the system's locks are the process's: closing any channel to the lock file
  // would drop all of them, whichever object took them.
  private static final Map<Path, LockFile> OPEN = new HashMap<>();

  private static final class LockFile {
    final Map<Long, ReentrantLock> turns = new ConcurrentHashMap<>();
    final @Nullable FileChannel channel;
    int users;

    LockFile(@Nullable FileChannel channel) {
      this.channel = channel;
    }
  }

  private final Path name;
  private final LockFile file;
  private final long position;
  private final ReentrantLock turn;
  private boolean hasTurn;
  private @Nullable FileLock held;

  private PathLock(Path name, long position) {
    this.name = name;
    this.position = position;
    synchronized (OPEN) {
      file = OPEN.computeIfAbsent(name, PathLock::open);
      file.users++;
    }
    turn = file.turns.computeIfAbsent(position, unused -> new ReentrantLock());
  }

  /** Both paths are real. */
  static PathLock acquire(Path lockFile, Path real) throws IOException, InterruptedException {
    PathLock lock = new PathLock(lockFile, Integer.toUnsignedLong(real.toString().hashCode()));
    try {
      lock.await();
      return lock;
    } catch (IOException | InterruptedException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** False for a lock taken again by its holder, and where there is no lock file. */
  boolean excludesOtherProcesses() {
    return held != null;
  }

  boolean isHeldByCurrentThread() {
    return turn.isHeldByCurrentThread();
  }

  /**
   * The same in every process for this lock, and different for locks that can be held at once. The
   * lock file is never written, so its time tells it from one of the same name in another
   * container.
   */
  long token() {
    return ((long) Objects.hash(name.toString(), name.toFile().lastModified()) << Integer.SIZE)
        | position;
  }

  private static LockFile open(Path name) {
    try {
      return new LockFile(PrivateFolder.openLockFile(name));
    } catch (IOException readOnlyHome) {
      // Threads still take turns.
      return new LockFile(null);
    }
  }

  private void await() throws IOException, InterruptedException {
    turn.lockInterruptibly();
    hasTurn = true;
    FileChannel channel = file.channel;
    if (channel == null || turn.getHoldCount() > 1) {
      return;
    }
    // An interrupt during a blocking lock() would close the channel under its other users.
    for (held = channel.tryLock(position, 1, false);
        held == null;
        held = channel.tryLock(position, 1, false)) {
      Thread.sleep(RETRY_MILLIS);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (held != null) {
        held.release();
      }
    } finally {
      if (hasTurn) {
        turn.unlock();
      }
      leave();
    }
  }

  private void leave() throws IOException {
    synchronized (OPEN) {
      if (--file.users == 0) {
        OPEN.remove(name);
        if (file.channel != null) {
          file.channel.close();
        }
      }
    }
  }
}
