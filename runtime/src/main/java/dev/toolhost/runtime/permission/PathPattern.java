package dev.toolhost.runtime.permission;

import java.io.File;
import java.nio.file.Path;
import java.util.List;

/**
 * The path of a rule such as {@code Read(path)}, as each absolute glob that it can mean.
 *
 * @param relative written without a leading {@code /} or {@code ~}
 * @param exempts written with a leading {@code !}
 */
record PathPattern(List<Glob> globs, boolean relative, boolean exempts) implements Rule.Specifier {
  static final String ANY_DEPTH = "**";

  /**
   * Name patterns below a fixed path.
   *
   * @param prefix the root as {@link #text} gives it
   * @param needle text that every match holds, which rules out most paths quickly
   * @param withContents a match on a folder also covers what is in it
   */
  record Glob(
      Path root, String prefix, String needle, List<String> segments, boolean withContents) {
    Glob(Path root, List<String> segments, boolean withContents) {
      this(root, text(root), longestLiteral(segments), segments, withContents);
    }

    private static String longestLiteral(List<String> segments) {
      String longest = "";
      for (String segment : segments) {
        boolean starsOnly =
            !segment.contains("[") && !segment.contains("\\") && !segment.contains("?");
        for (String run : starsOnly ? segment.split("\\*", -1) : new String[0]) {
          longest = run.length() > longest.length() ? run : longest;
        }
      }
      return longest;
    }

    /** With {@code strictly}, {@code folder/**} does not match the folder itself. */
    boolean matches(String path, boolean strictly) {
      return path.indexOf(needle, prefix.length()) >= 0
          && path.startsWith(prefix)
          && match(path, strictly);
    }

    /** The usual wildcard walk, a name at a time. Positions in the path follow a slash. */
    private boolean match(String path, boolean strictly) {
      int segment = 0;
      int at = prefix.length();
      int resumeSegment = -1;
      int resumeAt = 0;
      while (at < path.length()) {
        boolean more = segment < segments.size();
        if (!more && withContents) {
          return true;
        }
        int end = path.indexOf('/', at);
        if (more && segments.get(segment).equals(ANY_DEPTH)) {
          resumeSegment = ++segment;
          resumeAt = at;
        } else if (more && Wildcard.matchesName(segments.get(segment), path.substring(at, end))) {
          segment++;
          at = end + 1;
        } else if (resumeSegment < 0) {
          return false;
        } else {
          segment = resumeSegment;
          resumeAt = path.indexOf('/', resumeAt) + 1;
          at = resumeAt;
        }
      }
      while (!strictly && segment < segments.size() && segments.get(segment).equals(ANY_DEPTH)) {
        segment++;
      }
      return segment == segments.size();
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
