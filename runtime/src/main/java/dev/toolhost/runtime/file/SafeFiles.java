package dev.toolhost.runtime.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.toolhost.api.FileStore;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Saves by writing a temporary file and renaming it over the real path. Where a rename would change
 * more than the content, it writes in place behind a recovery copy.
 *
 * <p>This guards against a killed process and a full disk. Only private files are also synced
 * against a power cut.
 */
public final class SafeFiles implements FileStore {
  private static final String RECOVERY_SUFFIX = ".toolhost-recovery";
  private static final int MAX_RECOVERY_STEM = 48;
  private static final int COPY_BLOCK_BYTES = 1 << 16;

  private final Path home;

  /** The locks now held against other processes, by real path. */
  private final Map<Path, PathLock> held = new ConcurrentHashMap<>();

  private volatile @Nullable Path lockFile;

  /** Writes a file's bytes from its start, and gives their number. */
  @FunctionalInterface
  private interface Source {
    long writeTo(RandomAccessFile out) throws IOException;
  }

  public SafeFiles(Path toolhostHome) {
    this.home = toolhostHome;
  }

  @Override
  public void save(Path file, byte[] content) throws IOException {
    write(realPathOf(file), content, false);
  }

  @Override
  public void savePrivate(Path file, byte[] content) throws IOException {
    write(realPathOf(file), content, true);
  }

  @Override
  public <T> T locked(Path file, Locked<T> work)
      throws IOException, ToolException, InterruptedException {
    Path real = realPathOf(file);
    try (PathLock lock = lock(real)) {
      if (lock.excludesOtherProcesses()) {
        held.putIfAbsent(real, lock);
      }
      try {
        return work.run();
      } finally {
        held.remove(real, lock);
      }
    }
  }

  /** A path that this thread has locked was resolved for that. */
  private Path realPathOf(Path file) {
    return ownLock(file) == null ? RealPath.of(file.toAbsolutePath()) : file;
  }

  private @Nullable PathLock ownLock(Path real) {
    PathLock lock = held.get(real);
    return lock != null && lock.isHeldByCurrentThread() ? lock : null;
  }

  private PathLock lock(Path real) throws IOException, InterruptedException {
    Path file = lockFile;
    if (file == null) {
      file = RealPath.of(home.resolve("files.lock").toAbsolutePath());
      lockFile = file;
    }
    return PathLock.acquire(file, real);
  }

  private void write(Path real, byte[] content, boolean secret) throws IOException {
    Inode old = Inode.ofWritableFile(real);
    if (old == null) {
      create(real, content, secret);
      return;
    }
    if (secret && PrivateFolder.POSIX) {
      Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    }
    if (old.links() > 1 || !replace(real, old, content, secret)) {
      try (PathLock lock = lock(real)) {
        writeInPlace(real, content, secret);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("cancelled before anything was written", e);
      }
    }
  }

  private void create(Path real, byte[] content, boolean secret) throws IOException {
    if (secret) {
      createPrivate(real, temporaryFor(real, real), bytes(content));
      return;
    }
    Path folder = Objects.requireNonNull(real.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path temporary = temporaryFor(real, real);
    try {
      Files.write(temporary, content, StandardOpenOption.CREATE_NEW);
      Files.move(temporary, real, ATOMIC_MOVE);
    } catch (IOException e) {
      throw discard(temporary, e);
    }
  }

  private static void createPrivate(Path file, Path temporary, Source content) throws IOException {
    PrivateFolder.createMissing(Objects.requireNonNull(file.getParent()));
    try {
      overwrite(PrivateFolder.createFile(temporary), content, true);
      Files.move(temporary, file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw discard(temporary, e);
    }
  }

  /** False, with nothing changed, where only a write in place can keep the file what it is. */
  private boolean replace(Path real, Inode old, byte[] content, boolean secret) throws IOException {
    Path temporary = temporaryFor(real, real);
    try {
      // A copy is the JDK's only way to carry over access lists and extended attributes.
      Files.copy(real, temporary, COPY_ATTRIBUTES);
      overwrite(temporary, bytes(content), secret);
      if ((secret || old.passOnTo(temporary)) && rename(temporary, real)) {
        return true;
      }
      Files.delete(temporary);
      return false;
    } catch (IOException e) {
      if (Files.isWritable(Objects.requireNonNull(real.getParent()))) {
        throw discard(temporary, e);
      }
      return false;
    }
  }

  private static boolean rename(Path temporary, Path real) {
    try {
      Files.move(temporary, real, ATOMIC_MOVE);
      return true;
    } catch (IOException mountedOnItsOwn) {
      return false;
    }
  }

  private void writeInPlace(Path real, byte[] content, boolean secret) throws IOException {
    Path recovery = recoveryCopyOf(real);
    if (Files.exists(recovery, LinkOption.NOFOLLOW_LINKS) && Files.mismatch(recovery, real) >= 0) {
      throw new IOException(
          "an earlier save was cut short, and the content from before it is in "
              + recovery
              + "; restore from that copy or delete it, then try again");
    }
    createPrivate(recovery, temporaryFor(real, recovery), copyOf(real));
    try {
      overwrite(real, bytes(content), secret);
    } catch (IOException e) {
      try {
        overwrite(real, copyOf(recovery), secret);
      } catch (IOException again) {
        throw new IOException(
            ToolException.reason(e) + "; the old content is in " + recovery, again);
      }
      throw discard(recovery, e);
    }
    Files.delete(recovery);
  }

  /** Beside the file, where its owner will see it, or else in toolhost's own folder. */
  private Path recoveryCopyOf(Path real) {
    String name = String.valueOf(real.getFileName());
    String hash = Integer.toHexString(real.toString().hashCode());
    String stem = name.length() > MAX_RECOVERY_STEM ? hash : name;
    return Files.isWritable(Objects.requireNonNull(real.getParent()))
        ? real.resolveSibling(stem + RECOVERY_SUFFIX)
        : home.resolve("recovery").resolve(hash + "-" + stem + RECOVERY_SUFFIX);
  }

  // Not a FileChannel, which an interrupt would close half-way.
  private static void overwrite(Path file, Source content, boolean sync) throws IOException {
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      long length = content.writeTo(out);
      // Where nothing was written, this is what moves the modification time.
      if (length == 0 || length < out.length()) {
        out.setLength(length);
      }
      if (sync) {
        out.getFD().sync();
      }
    }
  }

  private static Source bytes(byte[] content) {
    return out -> {
      out.write(content);
      return content.length;
    };
  }

  /** In constant memory, since the file that a save replaces may be of any size. */
  private static Source copyOf(Path file) {
    return out -> {
      try (InputStream in = new FileInputStream(file.toFile())) {
        byte[] block = new byte[COPY_BLOCK_BYTES];
        for (int length = in.read(block); length >= 0; length = in.read(block)) {
          out.write(block, 0, length);
        }
      }
      return out.getFilePointer();
    };
  }

  /**
   * A free name beside {@code target}, for a save of {@code real}. Under a lock it is the same each
   * time, so that a save removes what a killed one left.
   */
  private Path temporaryFor(Path real, Path target) {
    PathLock lock = ownLock(real);
    if (lock != null) {
      Path temporary = temporaryBeside(target, lock.token());
      try {
        Files.deleteIfExists(temporary);
        return temporary;
      } catch (IOException notOurs) {
        // Another user's file has the name.
      }
    }
    return temporaryBeside(target, ThreadLocalRandom.current().nextLong());
  }

  private static Path temporaryBeside(Path target, long token) {
    return target.resolveSibling(".toolhost-" + Long.toHexString(token) + ".tmp");
  }

  private static IOException discard(Path leftover, IOException failure) {
    try {
      Files.deleteIfExists(leftover);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }
}
