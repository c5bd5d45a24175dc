package dev.toolhost.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the file that a path would reach, whether or not that file exists yet. */
public final class RealPath {
  private static final int MAX_LINKS = 40;

  private RealPath() {}

  /**
   * Resolves links and {@code ..} as the operating system would, dangling links included. A link
   * loop, which nothing can open, comes back unresolved.
   */
  public static Path of(Path absolute) {
    try {
      return absolute.toRealPath();
    } catch (IOException missing) {
      return walk(absolute);
    }
  }

  private static Path walk(Path absolute) {
    Deque<Path> remaining = new ArrayDeque<>();
    absolute.forEach(remaining::add);
    Path reached = Objects.requireNonNull(absolute.getRoot(), "an absolute path");
    int links = 0;
    while (!remaining.isEmpty()) {
      Path next = reached.resolve(remaining.remove()).normalize();
      Path target = links < MAX_LINKS ? linkTarget(next) : null;
      if (target == null) {
        reached = next;
        continue;
      }
      links++;
      for (int i = target.getNameCount() - 1; i >= 0; i--) {
        remaining.push(target.getName(i));
      }
      reached = Objects.requireNonNullElse(target.getRoot(), reached);
    }
    return reached;
  }

  private static @Nullable Path linkTarget(Path path) {
    try {
      return Files.readSymbolicLink(path);
    } catch (IOException notALink) {
      return null;
    }
  }
}
