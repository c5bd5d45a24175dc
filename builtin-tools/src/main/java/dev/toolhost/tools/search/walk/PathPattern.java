package dev.toolhost.tools.search.walk;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for a relative path, part of the way down a tree. Entering a folder advances it, so
 * that an entry is judged by its name alone.
 */
final class PathPattern {
  static final int MAX_SEGMENTS = 60;

  private final List<Wildcard> segments;
  private final boolean matchesOwnText;

  /** A bit for each segment that is {@code **}. */
  private final long anyDepth;

  /** A bit for each segment that the next name could meet. */
  private final long live;

  private PathPattern(List<Wildcard> segments, boolean matchesOwnText, long anyDepth, long live) {
    this.segments = segments;
    this.matchesOwnText = matchesOwnText;
    this.anyDepth = anyDepth;
    this.live = live | (live & anyDepth) << 1;
  }

  /**
   * Null if the pattern is malformed or too long.
   *
   * @param matchesOwnText whether a segment such as {@code [id]} also matches a name spelled so
   */
  static @Nullable PathPattern of(List<String> texts, boolean matchesOwnText) {
    List<Wildcard> segments = new ArrayList<>();
    long anyDepth = 0;
    boolean afterAnyDepth = false;
    for (String text : texts) {
      boolean isAnyDepth = text.length() > 1 && text.replace("*", "").isEmpty();
      if (isAnyDepth && afterAnyDepth) {
        continue;
      }
      Wildcard segment = new Wildcard(text);
      if (!segment.isWellFormed() || segments.size() == MAX_SEGMENTS) {
        return null;
      }
      anyDepth |= isAnyDepth ? 1L << segments.size() : 0;
      afterAnyDepth = isAnyDepth;
      segments.add(segment);
    }
    if (afterAnyDepth) {
      segments.add(new Wildcard("*"));
    }
    return new PathPattern(segments, matchesOwnText, anyDepth, 1);
  }

  /** Splits at each slash that is not inside brackets, as the one in {@code [^/]} is. */
  static List<String> split(String pattern) {
    List<String> texts = new ArrayList<>();
    String unclosed = "";
    for (String part : pattern.split("/", 2 * MAX_SEGMENTS)) {
      String text = unclosed + part;
      boolean isWhole = text.indexOf('[') < 0 || new Wildcard(text).isWellFormed();
      unclosed = isWhole ? "" : text + "/";
      if (isWhole) {
        texts.add(text);
      }
    }
    if (!unclosed.isEmpty()) {
      texts.add(unclosed.substring(0, unclosed.length() - 1));
    }
    return texts;
  }

  /** Whether it is the same in every folder, as a bare {@code *.log} is. */
  boolean floats() {
    return anyDepth == 1 && segments.size() == 2;
  }

  /** What every matching name ends with, for a pattern that does not match its own text. */
  String suffix() {
    return segments.get(segments.size() - 1).suffix();
  }

  boolean matches(String name) {
    return meets(segments.size() - 1, name);
  }

  /** The pattern inside a folder; null if nothing there can match. */
  @Nullable PathPattern enter(String folder) {
    long next = live & anyDepth;
    for (int i = 0; i < segments.size() - 1; i++) {
      if ((anyDepth >> i & 1) == 0 && meets(i, folder)) {
        next |= 2L << i;
      }
    }
    return next == 0 ? null : new PathPattern(segments, matchesOwnText, anyDepth, next);
  }

  private boolean meets(int index, String name) {
    if ((live >> index & 1) == 0) {
      return false;
    }
    Wildcard segment = segments.get(index);
    return segment.matches(name) || (matchesOwnText && segment.source().equals(name));
  }
}
