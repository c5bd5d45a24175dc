package dev.toolhost.runtime.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The file system as a sandbox sees it. Paths are real, and the deepest mount decides. */
final class Mounts {
  /** Bubblewrap takes 9000 arguments, and a mount takes up to six. */
  private static final int MAX_MOUNTS = 1400;

  private static final Path ROOT = Path.of("/");

  enum Kind {
    READ_ONLY,
    WRITABLE,
    /** Replaced by an empty, writable folder that goes with the sandbox. */
    PRIVATE,
    /** The sandbox's own {@code /dev} or {@code /proc}. */
    KERNEL,
    HIDDEN
  }

  // A folder sorts before what is in it, which is the order that mounting needs.
  private final NavigableMap<Path, Kind> table = new TreeMap<>();

  Mounts() {
    table.put(ROOT, Kind.READ_ONLY);
    table.put(Path.of("/dev"), Kind.KERNEL);
    table.put(Path.of("/proc"), Kind.KERNEL);
  }

  Kind kindOf(Path path) {
    for (Path above = path; above != null; above = above.getParent()) {
      Kind kind = table.get(above);
      if (kind != null) {
        return kind;
      }
    }
    return Kind.HIDDEN;
  }

  boolean shows(Path path) {
    Kind kind = kindOf(path);
    return kind == Kind.READ_ONLY || kind == Kind.WRITABLE;
  }

  boolean showsAnyOf(Path folder) {
    return shows(folder) || below(folder).stream().anyMatch(this::shows);
  }

  boolean writesAnyOf(Path folder) {
    return kindOf(folder) == Kind.WRITABLE
        || below(folder).stream().anyMatch(path -> kindOf(path) == Kind.WRITABLE);
  }

  void put(Path path, Kind kind) {
    table.put(path, kind);
  }

  /** Takes write access from a path that exists, and from everything below it. */
  void makeReadOnly(Path path) {
    for (Path inner : below(path)) {
      table.replace(inner, Kind.WRITABLE, Kind.READ_ONLY);
    }
    if (kindOf(path) == Kind.WRITABLE) {
      pinFoldersAbove(path);
      table.put(path, Kind.READ_ONLY);
    }
  }

  /** Hides a path that exists, apart from those exceptions that lie inside it. */
  void hide(Path path, List<Path> exceptions) {
    List<Path> kept =
        exceptions.stream()
            .filter(inner -> inner.startsWith(path) && !inner.equals(path) && shows(inner))
            .toList();
    kept.forEach(inner -> table.put(inner, kindOf(inner)));
    for (Path inner : below(path)) {
      if (kept.stream().anyMatch(inner::startsWith)) {
        continue;
      }
      table.remove(inner);
      // Otherwise it would be an empty folder, and what is written there silently lost.
      if (kindOf(inner) == Kind.PRIVATE) {
        table.put(inner, Kind.HIDDEN);
      }
    }
    if (shows(path)) {
      pinFoldersAbove(path);
      table.put(path, Kind.HIDDEN);
    }
  }

  /**
   * A mount point cannot be renamed, so what is guarded cannot be moved out from under its rule.
   */
  private void pinFoldersAbove(Path path) {
    for (Path above = path.getParent(); above != null; above = above.getParent()) {
      Path parent = above.getParent();
      if (parent != null && kindOf(parent) == Kind.WRITABLE) {
        table.putIfAbsent(above, Kind.WRITABLE);
      }
    }
  }

  private List<Path> below(Path folder) {
    List<Path> below = new ArrayList<>();
    String prefix = folder.toString();
    for (Path path : table.tailMap(folder, false).keySet()) {
      if (path.startsWith(folder)) {
        below.add(path);
      } else if (!path.toString().startsWith(prefix)) {
        break;
      }
    }
    return below;
  }

  /** As bubblewrap's arguments. */
  List<String> arguments() throws IOException {
    if (table.size() > MAX_MOUNTS) {
      throw new IOException(
          "over "
              + MAX_MOUNTS
              + " separate paths are denied or protected; deny their folders instead, or work in a smaller folder");
    }
    List<String> arguments = new ArrayList<>();
    List<String> last = new ArrayList<>();
    for (Map.Entry<Path, Kind> mount : table.entrySet()) {
      String path = mount.getKey().toString();
      if (!Path.of(path).equals(mount.getKey())) {
        throw new IOException(
            "the name of " + path + " is not valid text, so it cannot be guarded; rename it");
      }
      arguments.addAll(
          switch (mount.getValue()) {
            case READ_ONLY -> List.of("--ro-bind", path, path);
            case WRITABLE -> List.of("--bind", path, path);
            case PRIVATE -> List.of("--tmpfs", path);
            case KERNEL -> kernel(path);
            case HIDDEN -> hidden(path, last);
          });
    }
    arguments.addAll(last);
    return arguments;
  }

  /** Bubblewrap leaves the kernel's settings open to root, even one without capabilities. */
  private static List<String> kernel(String path) {
    return path.equals("/dev")
        ? List.of("--dev", path)
        : List.of("--proc", path, "--ro-bind", "/proc/sys", "/proc/sys");
  }

  /** Either way a read fails, rather than finding nothing. */
  private static List<String> hidden(String path, List<String> last) {
    if (!Files.isDirectory(Path.of(path))) {
      return List.of("--ro-bind", "/dev/null", path);
    }
    last.addAll(List.of("--remount-ro", path));
    return List.of("--perms", "0111", "--tmpfs", path);
  }
}
