package dev.toolhost.tools.database;

import dev.toolhost.api.FileStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Optional;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Keeps one unpacked copy of SQLite in toolhost's cache. Left to itself the driver unpacks it into
 * the temp folder on every start, and a killed process leaves that copy behind.
 */
final class NativeLibrary {
  private static final String FOLDER_PROPERTY = "org.sqlite.lib.path";

  private NativeLibrary() {}

  /** Whether the driver ships a build for this platform. It loads nothing. */
  static boolean isAvailable() {
    String system = System.getProperty("os.name", "");
    String arch = System.getProperty("os.arch", "");
    if (system.startsWith("Linux")) {
      return List.of("amd64", "aarch64", "x86", "i386", "arm", "ppc64le", "riscv64").contains(arch);
    }
    return (system.startsWith("Mac")
            || system.startsWith("Windows")
            || system.startsWith("FreeBSD"))
        && List.of("amd64", "x86_64", "aarch64", "x86", "i386").contains(arch);
  }

  /** Call before the first connection. Without a usable cache the driver unpacks its own copy. */
  static synchronized void prepare(Path cache, FileStore files) {
    if (System.getProperty(FOLDER_PROPERTY) == null) {
      unpack(cache, files)
          .ifPresent(folder -> System.setProperty(FOLDER_PROPERTY, folder.toString()));
    }
  }

  /** The folder that holds the library, if nobody but this user can have written it. */
  static Optional<Path> unpack(Path cache, FileStore files) {
    String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
    Path folder = cache.resolve("sqlite-" + SQLiteJDBCLoader.getVersion() + "-" + platform);
    Path library = folder.resolve(LibraryLoaderUtil.getNativeLibName());
    try {
      if (!Files.exists(library)) {
        String resource =
            LibraryLoaderUtil.getNativeLibResourcePath() + "/" + library.getFileName();
        try (InputStream packed = SQLiteJDBCLoader.class.getResourceAsStream(resource)) {
          if (packed == null) {
            return Optional.empty();
          }
          files.savePrivate(library, packed.readAllBytes());
        }
      }
      return isPrivate(folder) && isPrivate(library) ? Optional.of(folder) : Optional.empty();
    } catch (IOException | UnsupportedOperationException unusable) {
      return Optional.empty();
    }
  }

  private static boolean isPrivate(Path path) throws IOException {
    PosixFileAttributes attributes =
        Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    return attributes.owner().getName().equals(System.getProperty("user.name"))
        && !attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)
        && !attributes.permissions().contains(PosixFilePermission.OTHERS_WRITE);
  }
}
