package dev.toolhost.runtime.file;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a save must keep of a file besides its content. */
record Inode(int mode, int owner, int group, int links) {
  private static final int TYPE_BITS = 0xF000;
  private static final int REGULAR_FILE = 0x8000;
  private static final int FOLDER = 0x4000;
  private static final int WRITE_BITS = 0222;

  /** Null if there is no such file. Throws if there is one that must not be written. */
  static @Nullable Inode ofWritableFile(Path real) throws IOException {
    Inode inode;
    try {
      inode = read(real);
    } catch (NoSuchFileException absent) {
      return null;
    }
    int type = inode.mode & TYPE_BITS;
    if (type != REGULAR_FILE) {
      throw refusal(real, type == FOLDER ? "it is a folder" : "it is a device, pipe or socket");
    }
    // Root may write anything, but a file without write bits was marked on purpose.
    if ((inode.mode & WRITE_BITS) == 0 || !Files.isWritable(real)) {
      throw refusal(real, "it is read-only");
    }
    return inode;
  }

  /** Gives a copy this mode. False if the copy has another owner or group. */
  boolean passOnTo(Path copy) throws IOException {
    Inode made = read(copy);
    if (made.owner != owner || made.group != group) {
      return false;
    }
    if (made.mode != mode) {
      Files.setAttribute(copy, "unix:mode", mode & ~TYPE_BITS);
    }
    return true;
  }

  private static Inode read(Path file) throws IOException {
    if (!PrivateFolder.POSIX) {
      boolean folder = (Boolean) Files.getAttribute(file, "isDirectory");
      return new Inode((folder ? FOLDER : REGULAR_FILE) | WRITE_BITS, 0, 0, 1);
    }
    Map<String, Object> found = Files.readAttributes(file, "unix:mode,uid,gid,nlink");
    return new Inode(
        number(found, "mode"), number(found, "uid"), number(found, "gid"), number(found, "nlink"));
  }

  private static int number(Map<String, Object> attributes, String name) {
    return (Integer) Objects.requireNonNull(attributes.get(name));
  }

  private static IOException refusal(Path file, String reason) {
    return new FileSystemException(file.toString(), null, reason);
  }
}
