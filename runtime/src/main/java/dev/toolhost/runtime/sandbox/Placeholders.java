package dev.toolhost.runtime.sandbox;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.file.FolderEntries;
import dev.toolhost.runtime.file.Placeholder;
import dev.toolhost.runtime.file.PrivateFolder;
import dev.toolhost.runtime.process.Processes;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Empty folders that stand where a protected path is absent, since only what exists can be mounted
 * read-only. They are folders because git and the settings loader both pass over those.
 *
 * <p>Removing one would undo the mount in every sandbox that has it. So each sandbox, of whatever
 * process, puts a hold in it: an empty folder, which stops the others from removing it. The sticky
 * bit tells a placeholder from an empty folder of the user's.
 */
final class Placeholders implements AutoCloseable {
  private static final String HOLD = Placeholder.HOLD;
  private static final int STICKY = 01000;
  private static final int PERMISSIONS = 07777;
  private static final int MAX_TRIES = 100;

  private final String hold =
      HOLD
          + ProcessHandle.current().pid()
          + "-"
          + Long.toHexString(ThreadLocalRandom.current().nextLong());

  /** Innermost first, the order in which they can be removed. */
  private final Set<Path> held = new TreeSet<>(Comparator.reverseOrder());

  private final Set<Path> made = new HashSet<>();

  /** Holds a placeholder at the path, unless something real is there or nothing can be made. */
  synchronized void hold(Path path) throws IOException {
    for (int tries = 1; !held.contains(path); tries++) {
      try {
        if (!make(path) && !isVacant(path)) {
          return;
        }
        Files.createDirectory(path.resolve(hold));
        held.add(path);
      } catch (NoSuchFileException justRemoved) {
        if (tries == MAX_TRIES) {
          throw new IOException(path + " leads nowhere, so it cannot be protected", justRemoved);
        }
      } catch (IOException e) {
        if (isBeyondCommands(
            Files.isDirectory(path) ? path : Objects.requireNonNull(path.getParent()))) {
          return;
        }
        throw new IOException(path + " cannot be protected: " + ToolException.reason(e), e);
      }
    }
  }

  /** Call it once nothing runs in the sandbox. */
  @Override
  public synchronized void close() {
    held.addAll(made);
    for (Path path : held) {
      try {
        release(path);
      } catch (IOException stillHeldOrGone) {
        // The last sandbox to end removes it.
      }
    }
    held.clear();
    made.clear();
  }

  private boolean make(Path path) throws IOException {
    try {
      Files.createDirectory(path);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    made.add(path);
    Files.setAttribute(path, "unix:mode", mode(path) | STICKY);
    return true;
  }

  /** Whether it is a folder with nothing but holds. */
  private static boolean isVacant(Path path) throws IOException {
    try (DirectoryStream<Path> entries = FolderEntries.open(path)) {
      for (Path entry : entries) {
        if (!String.valueOf(entry.getFileName()).startsWith(HOLD)) {
          return false;
        }
      }
      return true;
    } catch (NotDirectoryException aFile) {
      return false;
    }
  }

  /** A command cannot write in a closed folder either, unless it owns it and can open it up. */
  private static boolean isBeyondCommands(Path folder) throws IOException {
    return !Files.isWritable(folder)
        && (!PrivateFolder.isOurs(folder) || Files.getFileStore(folder).isReadOnly());
  }

  private void release(Path path) throws IOException {
    Files.deleteIfExists(path.resolve(hold));
    boolean inUse = false;
    for (String name : Objects.requireNonNullElse(path.toFile().list(), new String[0])) {
      if (!name.startsWith(HOLD)) {
        inUse = true;
      } else if (isAbandoned(name)) {
        Files.deleteIfExists(path.resolve(name));
      }
    }
    if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
        || (!made.contains(path) && (mode(path) & STICKY) == 0)) {
      return;
    }
    if (inUse) {
      Files.setAttribute(path, "unix:mode", mode(path) & ~STICKY);
    } else {
      Files.delete(path);
    }
  }

  /** A sandbox outlives a host that is killed, and still needs its mounts. */
  private static boolean isAbandoned(String hold) {
    String pid = hold.substring(HOLD.length(), Math.max(HOLD.length(), hold.lastIndexOf('-')));
    return !Files.exists(Path.of("/proc", pid)) && !Processes.leftRunningBy(pid);
  }

  private static int mode(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:mode") & PERMISSIONS;
  }
}
