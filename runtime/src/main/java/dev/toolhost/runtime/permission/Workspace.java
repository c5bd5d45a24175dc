package dev.toolhost.runtime.permission;

import dev.toolhost.api.RealPath;
import dev.toolhost.api.glob.Wildcard;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Source;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The folders that rules and the boundary refer to.
 *
 * @param root the project root, as a real path
 * @param start where the command was typed if that is in the project, or else the root
 * @param directories the working directories, as real paths
 */
record Workspace(Path root, Path start, List<Path> directories, Path userHome) {

  Path fileSystemRoot() {
    return Objects.requireNonNull(root.getRoot());
  }

  boolean contains(Path path) {
    for (Path directory : directories) {
      if (path.startsWith(directory)) {
        return true;
      }
    }
    return false;
  }

  /** Resolves a path. A link that only leads to the project is no link as far as rules go. */
  Target locate(Path path) {
    Path real = RealPath.of(path);
    Path link = path.normalize();
    if (!link.equals(real) && !link.startsWith(root)) {
      for (Path above = link; above != null; above = above.getParent()) {
        if (RealPath.of(above).equals(root)) {
          return Target.of(root.resolve(above.relativize(link)), real);
        }
      }
    }
    return Target.of(link, real);
  }

  /** The folders that a rule's relative path starts from. */
  Set<Path> relativeBases(Source source, boolean restricts, boolean anchored) {
    if (!restricts) {
      return Set.of(source.scope() == Scope.FLAG && source.file() == null ? start : root);
    }
    Set<Path> bases = new LinkedHashSet<>(List.of(root, start));
    if (source.scope() == Scope.ENCLOSING) {
      bases.add(source.base());
    }
    if (!anchored) {
      bases.addAll(directories);
    }
    return bases;
  }

  /** A rule path for just this file, which means the same as a flag and in a settings file. */
  String rulePath(Path path) {
    boolean relative = start.equals(root) && path.startsWith(root) && !path.equals(root);
    String text = PathPattern.text(path);
    int from = relative ? PathPattern.text(root).length() : 0;
    return (relative ? "./" : "/")
        + Wildcard.escape(text.substring(from, Math.max(text.length() - 1, 1)));
  }
}
