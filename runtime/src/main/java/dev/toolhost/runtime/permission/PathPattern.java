package dev.toolhost.runtime.permission;

import dev.toolhost.api.glob.PathGlob;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The path of a rule such as {@code Read(path)}, as each absolute glob that it can mean.
 *
 * @param relative written without a leading {@code /} or {@code ~}
 * @param exempts written with a leading {@code !}
 */
record PathPattern(List<Glob> globs, boolean relative, boolean exempts) implements Rule.Specifier {
  /**
   * A fixed path, and the glob for what lies below it.
   *
   * @param prefix the root as {@link #text} gives it
   * @param below null if the root is all
   * @param needle text that every match holds, which rules out most paths quickly
   * @param withContents a match on a folder also covers what is in it
   */
  record Glob(
      Path root, String prefix, @Nullable PathGlob below, String needle, boolean withContents) {
    Glob(Path root, @Nullable PathGlob below, boolean withContents) {
      this(root, text(root), below, below == null ? "" : below.needle(), withContents);
    }

    /** With {@code strictly}, {@code folder/**} does not match the folder itself. */
    boolean matches(String path, boolean strictly) {
      return path.indexOf(needle, prefix.length()) >= 0
          && path.startsWith(prefix)
          && (below == null || matchesBelow(below, path, strictly));
    }

    private boolean matchesBelow(PathGlob start, String path, boolean strictly) {
      PathGlob glob = start;
      int at = prefix.length();
      while (glob != null && at < path.length()) {
        String name = path.substring(at, path.indexOf('/', at));
        at += name.length() + 1;
        if ((withContents || at == path.length()) && glob.matches(name)) {
          return true;
        }
        glob = glob.enter(name);
      }
      return !strictly && glob != null && glob.isAtLastStars();
    }
  }

  /** The form in which paths are matched: forward slashes, and one at the end. */
  static String text(Path absolute) {
    String text = absolute.toString().replace(File.separatorChar, '/');
    return text.endsWith("/") ? text : text + "/";
  }

  boolean matches(String path) {
    return matches(path, false);
  }

  /** Whether a folder above this path is itself matched, so that no exemption reaches into it. */
  boolean blocksFolderOf(String path) {
    return matches(path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1), true);
  }

  /** Whether anything at or below this folder could match. */
  boolean reachesInto(String folder) {
    for (Glob glob : globs) {
      if (glob.prefix().startsWith(folder) || folder.startsWith(glob.prefix())) {
        return true;
      }
    }
    return false;
  }

  private boolean matches(String path, boolean strictly) {
    for (int i = 0; i < globs.size(); i++) {
      if (globs.get(i).matches(path, strictly)) {
        return true;
      }
    }
    return false;
  }
}
