package dev.toolhost.runtime.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Objects;
import java.util.Set;

/** Makes folders, and files in them, that only this user can enter, even under a shared parent. */
public final class PrivateFolder {
  static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  private PrivateFolder() {}

  /**
   * Creates the folder and its parents, or closes an existing folder to other users.
   *
   * @throws IOException if the folder, or a link in its place, belongs to another user
   */
  public static Path create(Path folder) throws IOException {
    createMissing(folder);
    if (!POSIX) {
      return folder;
    }
    PosixFileAttributes found = Files.readAttributes(folder, PosixFileAttributes.class);
    if (!isOurs(folder) || !found.owner().equals(currentUser())) {
      throw new FileSystemException(folder.toString(), null, folder + " belongs to another user");
    }
    Set<PosixFilePermission> permissions = found.permissions();
    if (permissions.retainAll(PosixFilePermissions.fromString("rwx------"))) {
      Files.setPosixFilePermissions(folder, permissions);
    }
    return folder;
  }

  /** Creates an empty file for this user only. It must not exist. */
  public static Path createFile(Path file) throws IOException {
    return Files.createFile(file, mode("rw-------"));
  }

  /** Whether this user owns the entry itself, which may be a link. */
  public static boolean isOurs(Path entry) throws IOException {
    return !POSIX || Files.getOwner(entry, LinkOption.NOFOLLOW_LINKS).equals(currentUser());
  }

  /** Opens a file to take locks on, and creates it and its folders if need be. */
  public static FileChannel openLockFile(Path file) throws IOException {
    try {
      return FileChannel.open(file, READ, WRITE);
    } catch (NoSuchFileException firstUse) {
      createMissing(Objects.requireNonNull(file.getParent()));
      return FileChannel.open(file, Set.of(CREATE, READ, WRITE), mode("rw-------"));
    }
  }

  /** Leaves folders that already exist as they are. */
  static void createMissing(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, mode("rwx------"));
    }
  }

  private static FileAttribute<?>[] mode(String permissions) {
    return POSIX
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  private static UserPrincipal currentUser() throws IOException {
    // In a container the user often has no name to look up.
    Path self = Path.of("/proc/self");
    return Files.exists(self)
        ? Files.getOwner(self)
        : self.getFileSystem()
            .getUserPrincipalLookupService()
            .lookupPrincipalByName(System.getProperty("user.name"));
  }
}
