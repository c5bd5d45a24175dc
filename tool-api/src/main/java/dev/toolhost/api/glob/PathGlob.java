package dev.toolhost.api.glob;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A glob for a relative path, part of the way down a tree. Entering a folder advances it, so that
 * an entry is judged by its name alone. Immutable.
 */
public final class PathGlob {
  public static final int MAX_SEGMENTS = 60;

  private final Segment[] segments;
  private final boolean matchesOwnText;

  /** A bit for each segment that is {@code **}. */
  private final long anyDepth;

  /** A bit for each segment that the next name could meet. */
  private final long live;

  private PathGlob(Segment[] segments, boolean matchesOwnText, long anyDepth, long reached) {
    this.segments = segments;
    this.matchesOwnText = matchesOwnText;
    this.anyDepth = anyDepth;
    this.live = passingAnyDepth(reached);
  }

  private long passingAnyDepth(long reached) {
    return reached | (reached & anyDepth) << 1;
  }

  /**
   * Null if there are more than {@link #MAX_SEGMENTS}.
   *
   * @param texts one or more; {@code **} is any number of folders, or at the end, of names from one
   * @param matchesOwnText whether a segment such as {@code [id]} also matches a name spelled so
   */
  public static @Nullable PathGlob of(List<String> texts, boolean matchesOwnText) {
    List<Segment> segments = new ArrayList<>();
    long anyDepth = 0;
    boolean afterAnyDepth = false;
    for (String text : texts) {
      boolean isAnyDepth = isAnyDepth(text);
      if (isAnyDepth && afterAnyDepth) {
        continue;
      }
      if (segments.size() == MAX_SEGMENTS) {
        return null;
      }
      anyDepth |= isAnyDepth ? 1L << segments.size() : 0;
      afterAnyDepth = isAnyDepth;
      segments.add(Segment.of(text));
    }
    if (afterAnyDepth) {
      // Once more, as a segment that takes exactly one name.
      segments.add(segments.get(segments.size() - 1));
    }
    return new PathGlob(segments.toArray(new Segment[0]), matchesOwnText, anyDepth, 1);
  }

  private static boolean isAnyDepth(String text) {
    return text.startsWith("**") && text.replace("*", "").isEmpty();
  }

  /** Splits at each slash that is not inside brackets, as the one in {@code [^/]} is. */
  public static List<String> split(String glob) {
    List<String> texts = new ArrayList<>();
    boolean wellFormed = true;
    int start = 0;
    int i = 0;
    while (i < glob.length()) {
      int end = wellFormed || glob.charAt(i) != '[' ? Wildcard.elementEnd(glob, i) : -1;
      if (glob.charAt(i) == '/' || glob.startsWith("\\/", i)) {
        texts.add(glob.substring(start, i));
        start = end;
      }
      wellFormed &= end >= 0;
      i = Math.max(end, i + 1);
    }
    texts.add(glob.substring(start));
    return texts;
  }

  /** Whether an entry of this name matches, here. */
  public boolean matches(String name) {
    return meets(segments.length - 1, name);
  }

  /** The glob inside a folder; null if nothing there can match. */
  public @Nullable PathGlob enter(String folder) {
    long next = live & anyDepth;
    for (int i = 0; i < segments.length - 1; i++) {
      if ((anyDepth >> i & 1) == 0 && meets(i, folder)) {
        next |= 2L << i;
      }
    }
    if (passingAnyDepth(next) == live) {
      return this;
    }
    return next == 0 ? null : new PathGlob(segments, matchesOwnText, anyDepth, next);
  }

  private boolean meets(int index, String name) {
    if ((live >> index & 1) == 0) {
      return false;
    }
    Segment segment = segments[index];
    return segment.matches(name) || (matchesOwnText && segment.source().equals(name));
  }

  /** Whether the folders entered have led to a final {@code **}. */
  public boolean isAtLastStars() {
    int last = segments.length - 1;
    return (live >> last & 1) != 0 && isAnyDepth(segments[last].source());
  }

  /** Whether it is the same in every folder, as a bare {@code *.log} is. */
  public boolean floats() {
    return anyDepth == 1 && segments.length == 2;
  }

  /** What every matching name ends with, for a glob that does not match its own text. */
  public String suffix() {
    return segments[segments.length - 1].suffix();
  }

  /** Text that every matching path holds. */
  public String needle() {
    String needle = "";
    for (Segment segment : segments) {
      if (!matchesOwnText || segment.source().contains(segment.longest())) {
        needle = Segment.longer(needle, segment.longest());
      }
    }
    return needle;
  }
}
