package dev.toolhost.runtime.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.toolhost.api.FileStore;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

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

  private final Path home;

  public SafeFiles(Path toolhostHome) {
    this.home = toolhostHome;
  }

  @Override
  public void save(Path file, byte[] content) throws IOException {
    write(RealPath.of(file.toAbsolutePath()), content, false);
  }

  @Override
  public void savePrivate(Path file, byte[] content) throws IOException {
    write(RealPath.of(file.toAbsolutePath()), content, true);
  }

  @Override
  public <T> T locked(Path file, Locked<T> work)
      throws IOException, ToolException, InterruptedException {
    try (PathLock lock = lock(RealPath.of(file.toAbsolutePath()))) {
      return work.run();
    }
  }

  private PathLock lock(Path real) throws IOException, InterruptedException {
    return PathLock.acquire(home.resolve("files.lock"), real);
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

  private static void create(Path real, byte[] content, boolean secret) throws IOException {
    Path folder = Objects.requireNonNull(real.getParent());
    if (secret) {
      PrivateFolder.createMissing(folder);
    } else if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path temporary = temporaryBeside(real);
    try {
      if (secret) {
        overwrite(PrivateFolder.createFile(temporary), content, true);
      } else {
        Files.write(temporary, content, StandardOpenOption.CREATE_NEW);
      }
      Files.move(temporary, real, ATOMIC_MOVE);
    } catch (IOException e) {
      throw discard(temporary, e);
    }
  }

  /** False, with nothing changed, where only a write in place can keep the file what it is. */
  private static boolean replace(Path real, Inode old, byte[] content, boolean secret)
      throws IOException {
    Path temporary = temporaryBeside(real);
    try {
      // A copy is the JDK's only way to carry over access lists and extended attributes.
      Files.copy(real, temporary, COPY_ATTRIBUTES);
      overwrite(temporary, content, secret);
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
    byte[] old = Files.readAllBytes(real);
    Path recovery = recoveryCopyOf(real);
    if (Files.exists(recovery, LinkOption.NOFOLLOW_LINKS) && Files.mismatch(recovery, real) >= 0) {
      throw new IOException(
          "an earlier save was cut short, and the content from before it is in "
              + recovery
              + "; restore from that copy or delete it, then try again");
    }
    create(recovery, old, true);
    try {
      overwrite(real, content, secret);
    } catch (IOException e) {
      try {
        overwrite(real, old, secret);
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
  private static void overwrite(Path file, byte[] content, boolean sync) throws IOException {
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.write(content);
      out.setLength(content.length);
      if (sync) {
        out.getFD().sync();
      }
    }
  }

  private static Path temporaryBeside(Path real) {
    return real.resolveSibling(
        ".toolhost-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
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
