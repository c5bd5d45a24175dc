package dev.toolhost.runtime.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.Sha256;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * What a project brings, and so what trust covers: its settings files, highest rank first, and its
 * extension files.
 */
record ProjectContent(Path root, List<SettingsFile> files, List<Path> extensions) {
  private static final int MAX_EXTENSION_FILES = 10_000;

  static ProjectContent read(Layout layout, Stamps stamps) throws ToolException {
    return new ProjectContent(
        layout.root(),
        settingsOf(layout, stamps),
        layout.hasOwnFolder() ? extensionsIn(layout.folder(), stamps) : List.of());
  }

  static List<SettingsFile> settingsOf(Layout layout, Stamps stamps) throws ToolException {
    Path root = layout.root();
    List<SettingsFile> files = readAll(layout.localFiles(), Scope.LOCAL, root, stamps);
    if (layout.hasOwnFolder()) {
      files.addAll(readAll(layout.projectFiles(), Scope.PROJECT, root, stamps));
    }
    for (Path path : layout.rootFiles()) {
      SettingsFile file =
          stamps.hasContent(path) && !layout.isUsers(root)
              ? SettingsFile.readIfOurs(path, root)
              : null;
      if (file != null) {
        files.add(file);
      }
    }
    files.addAll(readAll(layout.serverFiles(), Scope.PROJECT, root, stamps));
    return files;
  }

  static List<SettingsFile> readAll(List<Path> paths, Scope scope, Path base, Stamps stamps)
      throws ToolException {
    List<SettingsFile> files = new ArrayList<>();
    for (Path path : paths) {
      if (stamps.hasContent(path)) {
        files.add(SettingsFile.read(scope, path, base));
      }
    }
    return files;
  }

  /**
   * Watches what can be loaded from a folder that needs no trust, and so no subfolder's content.
   */
  static void watchExtensions(Path folder, Stamps stamps) {
    for (String kind : Layout.EXTENSION_KINDS) {
      if (stamps.watch(folder.resolve(kind)) != null) {
        for (Path entry : entries(folder.resolve(kind))) {
          if (!entry.toFile().isDirectory()) {
            stamps.watch(entry);
          }
        }
      }
    }
  }

  private static List<Path> entries(Path folder) {
    String[] names = Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
    Arrays.sort(names);
    List<Path> entries = new ArrayList<>();
    for (String name : names) {
      entries.add(folder.resolve(name));
    }
    return entries;
  }

  /** Follows links, as loading an extension would. */
  private static List<Path> extensionsIn(Path folder, Stamps stamps) throws ToolException {
    List<Path> files = new ArrayList<>();
    Deque<Path> pending = new ArrayDeque<>();
    for (String kind : Layout.EXTENSION_KINDS) {
      pending.add(folder.resolve(kind));
    }
    for (int seen = 0; !pending.isEmpty(); seen++) {
      if (seen >= MAX_EXTENSION_FILES + Layout.EXTENSION_KINDS.size()) {
        throw new ToolException(
            ErrorKind.SETTINGS,
            folder
                + " holds over "
                + MAX_EXTENSION_FILES
                + " extension files. Move those that are not tools, resources, prompts or plugins elsewhere.");
      }
      Path path = pending.remove();
      BasicFileAttributes attributes = stamps.watch(path);
      if (attributes != null && attributes.isRegularFile()) {
        files.add(path);
      } else if (attributes != null
          && attributes.isDirectory()
          && !(Files.isSymbolicLink(path) && isLoop(path))) {
        pending.addAll(entries(path));
      }
    }
    return files;
  }

  private static boolean isLoop(Path folder) {
    Path real = RealPath.of(folder);
    for (Path above = folder.getParent(); above != null; above = above.getParent()) {
      if (RealPath.of(above).equals(real)) {
        return true;
      }
    }
    return false;
  }

  /** Whether this is the text of that file, where a missing file counts as empty. */
  boolean holds(Path path, String text) {
    ByteBuffer read =
        files.stream()
            .filter(file -> file.path().equals(path))
            .map(SettingsFile::content)
            .findFirst()
            .orElse(ByteBuffer.allocate(0));
    return read.equals(UTF_8.encode(text));
  }

  /** The same content with one settings file added or replaced. */
  ProjectContent with(SettingsFile changed) {
    List<SettingsFile> all = new ArrayList<>(files);
    all.removeIf(file -> file.path().equals(changed.path()));
    all.add(changed);
    return new ProjectContent(root, all, extensions);
  }

  /** Whether there are hooks or a sandbox, which losing trust would switch off. */
  boolean hasGuards() {
    for (SettingsFile file : files) {
      if (file.hasGuards()) {
        return true;
      }
    }
    return false;
  }

  /** A hash of every file's name and bytes. */
  String fingerprint() {
    Map<String, byte[]> hashes = new TreeMap<>();
    MessageDigest digest = Sha256.create();
    for (SettingsFile file : files) {
      digest.update(file.content().duplicate());
      hashes.put(root.relativize(file.path()).toString(), digest.digest());
    }
    for (Path extension : extensions) {
      try (InputStream in = new DigestInputStream(Files.newInputStream(extension), digest)) {
        in.transferTo(OutputStream.nullOutputStream());
      } catch (IOException unreadable) {
        // It cannot be loaded either, and the hash changes once it can.
        digest.update((byte) 0);
      }
      hashes.put(root.relativize(extension).toString(), digest.digest());
    }
    for (Map.Entry<String, byte[]> entry : hashes.entrySet()) {
      digest.update((entry.getKey() + '\0').getBytes(UTF_8));
      digest.update(entry.getValue());
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
