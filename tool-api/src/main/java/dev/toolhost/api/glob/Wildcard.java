package dev.toolhost.api.glob;

/**
 * Matches one name or text. The JDK's globs are not used: they backtrack without bound, and lack
 * git's escapes and named sets.
 */
public final class Wildcard {
  private Wildcard() {}

  /** A {@code *} is any text; everything else is literal. */
  public static boolean matches(String pattern, String text) {
    return match(pattern, text, false);
  }

  /**
   * One name against {@code *}, {@code ?}, {@code [a-z]} and backslash escapes. An unclosed bracket
   * and a last backslash stand for themselves.
   */
  public static boolean matchesName(String glob, String name) {
    return match(glob, name, true);
  }

  public static boolean isGlob(String segment) {
    for (int i = 0; i < segment.length(); i += segment.charAt(i) == '\\' ? 2 : 1) {
      if (isSpecial(segment.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  /** False if a bracket is unclosed or the last character is a lone backslash. */
  public static boolean isWellFormed(String glob) {
    int i = 0;
    while (i >= 0 && i < glob.length()) {
      i = elementEnd(glob, i);
    }
    return i >= 0;
  }

  public static String escape(String literal) {
    StringBuilder glob = new StringBuilder();
    for (int i = 0; i < literal.length(); i++) {
      char c = literal.charAt(i);
      glob.append("\\*?[{".indexOf(c) >= 0 ? "\\" : "").append(c);
    }
    return glob.toString();
  }

  public static String unescape(String glob) {
    if (glob.indexOf('\\') < 0) {
      return glob;
    }
    StringBuilder literal = new StringBuilder();
    for (int i = 0; i < glob.length(); i++) {
      i = pastEscape(glob, i);
      literal.append(glob.charAt(i));
    }
    return literal.toString();
  }

  static boolean isSpecial(char c) {
    return c == '*' || c == '?' || c == '[';
  }

  /** The position after the character, escape or set at {@code p}, or -1 if it is malformed. */
  static int elementEnd(String glob, int p) {
    return switch (glob.charAt(p)) {
      case '\\' -> p + 1 < glob.length() ? p + 2 : -1;
      case '[' -> {
        int end = Math.abs(testSet(glob, p, 0));
        yield end == 0 ? -1 : end;
      }
      default -> p + 1;
    };
  }

  private static boolean match(String pattern, String text, boolean glob) {
    int p = 0;
    int t = 0;
    int afterStar = -1;
    int starEnd = 0;
    while (t < text.length()) {
      if (p < pattern.length() && pattern.charAt(p) == '*') {
        afterStar = ++p;
        starEnd = t;
        continue;
      }
      if (afterStar == pattern.length()) {
        return true;
      }
      int c = text.codePointAt(t);
      int next = p < pattern.length() ? consume(pattern, p, c, glob) : -1;
      if (next >= 0) {
        p = next;
        t += Character.charCount(c);
      } else if (afterStar < 0) {
        return false;
      } else {
        p = afterStar;
        starEnd += Character.charCount(text.codePointAt(starEnd));
        t = starEnd;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == '*') {
      p++;
    }
    return p == pattern.length();
  }

  /** The position after the element at {@code p} if that accepts the character, or else below 0. */
  private static int consume(String pattern, int p, int c, boolean glob) {
    char element = pattern.charAt(p);
    if (glob && element == '?') {
      return p + 1;
    }
    int afterSet = glob && element == '[' ? testSet(pattern, p, c) : 0;
    if (afterSet != 0) {
      return afterSet;
    }
    int at = glob ? pastEscape(pattern, p) : p;
    return pattern.codePointAt(at) == c ? at + Character.charCount(c) : -1;
  }

  /** The position after a set, negated if it refuses the character; 0 if it is never closed. */
  private static int testSet(String glob, int open, int c) {
    boolean negated = glob.startsWith("!", open + 1) || glob.startsWith("^", open + 1);
    int first = open + (negated ? 2 : 1);
    boolean found = false;
    int i = first;
    while (i < glob.length() && (i == first || glob.charAt(i) != ']')) {
      int next = testMember(glob, i, c);
      found |= next > 0;
      i = Math.abs(next);
    }
    if (i == glob.length()) {
      return 0;
    }
    return found == negated ? -(i + 1) : i + 1;
  }

  /** The position after a character, range or named set, negated if it does not hold {@code c}. */
  private static int testMember(String glob, int at, int c) {
    PosixClass named = glob.startsWith("[:", at) ? PosixClass.at(glob, at + 2) : null;
    if (named != null) {
      return (named.test(c) ? 1 : -1) * (at + 2 + named.length());
    }
    int i = pastEscape(glob, at);
    int low = glob.codePointAt(i);
    int high = low;
    i += Character.charCount(low);
    if (i + 1 < glob.length() && glob.charAt(i) == '-' && glob.charAt(i + 1) != ']') {
      i = pastEscape(glob, i + 1);
      high = glob.codePointAt(i);
      i += Character.charCount(high);
    }
    return c == low || (c > low && c <= high) ? i : -i;
  }

  private static int pastEscape(String glob, int p) {
    return glob.charAt(p) == '\\' && p + 1 < glob.length() ? p + 1 : p;
  }
}
