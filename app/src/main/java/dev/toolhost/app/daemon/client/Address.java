package dev.toolhost.app.daemon.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.file.PrivateFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Where one project's daemon keeps its files, in a private folder under toolhost's home. */
public record Address(Path folder, String name) {
  /** The address for a project's root, which is a real path. */
  public static Address of(Invocation invocation, Path projectRoot) {
    return new Address(folderFor(invocation), nameFor(projectRoot.toString()));
  }

  /**
   * The daemon of the nearest folder, from the caller's or the one given as {@code --project}
   * upward. Whether that folder is the caller's project is for the daemon to tell.
   */
  public static @Nullable Address nearest(Invocation invocation) {
    try {
      Path folder = folderFor(invocation);
      if (!folder.toFile().exists()) {
        return null;
      }
      File start = invocation.directory().resolve(namedProject(invocation.arguments())).toFile();
      for (File root = start.getCanonicalFile(); root != null; root = root.getParentFile()) {
        Address address = new Address(folder, nameFor(root.getPath()));
        if (address.socket().toFile().exists()) {
          return address;
        }
      }
      return null;
    } catch (IOException | InvalidPathException reportedByTheCommand) {
      return null;
    }
  }

  private static String namedProject(List<String> arguments) {
    String named = "";
    String previous = "";
    for (String argument : arguments) {
      if (previous.equals("--project")) {
        named = argument;
      } else if (argument.startsWith("--project=")) {
        named = argument.substring("--project=".length());
      }
      previous = argument;
    }
    return named;
  }

  private static Path folderFor(Invocation invocation) {
    String home = invocation.environment().getOrDefault("TOOLHOST_HOME", "");
    if (home.isEmpty()) {
      String userHome = invocation.environment().getOrDefault("HOME", "");
      home = (userHome.isEmpty() ? System.getProperty("user.home") : userHome) + "/.toolhost";
    }
    return invocation.directory().resolve(home).normalize().resolve("daemons");
  }

  private static String nameFor(String root) {
    CRC32 checksum = new CRC32();
    checksum.update(root.getBytes(UTF_8));
    return Long.toString((checksum.getValue() << 31) ^ Integer.toUnsignedLong(root.hashCode()), 36);
  }

  /** The socket, or a link to it where this path is too long for a socket. */
  public Path socket() {
    return folder.resolve(name + ".sock");
  }

  /** Locked for as long as the daemon listens. */
  public Path lock() {
    return folder.resolve(name + ".lock");
  }

  public Path log() {
    return folder.resolve(name + ".log");
  }

  /** Connects only to this user's own socket, since a caller sends its whole environment. */
  public Wire connect() throws IOException {
    Path socket = socket().toRealPath();
    if (!PrivateFolder.isOurs(socket)) {
      throw new IOException(socket + " belongs to another user");
    }
    return Wire.connect(socket);
  }
}
