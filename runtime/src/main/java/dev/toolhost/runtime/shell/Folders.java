package dev.toolhost.runtime.shell;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Where a script may be at some point.
 *
 * @param lost it may also be somewhere else
 */
public record Folders(Set<Path> known, boolean lost) {
  private static final int MAX_KNOWN = 16;
  private static final int MAX_DEPTH = 64;

  Folders or(Folders other) {
    Set<Path> both = new LinkedHashSet<>(known);
    both.addAll(other.known);
    return both.size() > MAX_KNOWN ? orAnywhere() : new Folders(both, lost || other.lost);
  }

  Folders orAnywhere() {
    return new Folders(known, true);
  }

  /** After a successful {@code cd}. */
  Folders enter(Path target) {
    Set<Path> reached = new LinkedHashSet<>();
    for (Path folder : known) {
      // cd takes ".." by name, and falls back to following links.
      Path next = folder.resolve(target);
      if (next.getNameCount() > MAX_DEPTH) {
        return orAnywhere();
      }
      reached.add(next.normalize());
      reached.add(next);
    }
    return reached.size() > MAX_KNOWN
        ? orAnywhere()
        : new Folders(reached, lost && !target.isAbsolute());
  }
}
