package dev.toolhost.runtime.permission;

/** Matching of {@code *} and of file-name globs, without backtracking blow-up. */
final class Wildcard {
  private Wildcard() {}

  /** A {@code *} is any text; everything else is literal. */
  static boolean matches(String pattern, String text) {
    return match(pattern, text, false);
  }

  /** One file name against {@code *}, {@code ?}, {@code [a-z]} and backslash escapes. */
  static boolean matchesName(String glob, String name) {
    return match(glob, name, true);
  }

  static boolean isGlob(String segment) {
    for (int i = 0; i < segment.length(); i++) {
      char c = segment.charAt(i);
      if (c == '\\') {
        i++;
      } else if (c == '*' || c == '?' || c == '[') {
        return true;
      }
    }
    return false;
  }

  static String escape(String literal) {
    StringBuilder glob = new StringBuilder();
    for (int i = 0; i < literal.length(); i++) {
      char c = literal.charAt(i);
      glob.append("\\*?[{".indexOf(c) >= 0 ? "\\" : "").append(c);
    }
    return glob.toString();
  }

  static String unescape(String glob) {
    StringBuilder literal = new StringBuilder();
    for (int i = 0; i < glob.length(); i++) {
      if (glob.charAt(i) == '\\' && i + 1 < glob.length()) {
        i++;
      }
      literal.append(glob.charAt(i));
    }
    return literal.toString();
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
      int c = text.codePointAt(t);
      int next = p < pattern.length() ? consume(pattern, p, c, glob) : -1;
      if (next >= 0) {
        p = next;
        t += Character.charCount(c);
      } else if (afterStar < 0) {
        return false;
      } else {
        p = afterStar;
        t = ++starEnd;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == '*') {
      p++;
    }
    return p == pattern.length();
  }

  /** The position after the element at {@code p} if that accepts the character, or else -1. */
  private static int consume(String pattern, int p, int c, boolean glob) {
    char element = pattern.charAt(p);
    if (glob && element == '?') {
      return p + 1;
    }
    if (glob && element == '[') {
      boolean negated = pattern.startsWith("!", p + 1) || pattern.startsWith("^", p + 1);
      int first = p + (negated ? 2 : 1);
      int end = pattern.indexOf(']', first + 1);
      if (end > 0) {
        return inClass(pattern.substring(first, end), c) != negated ? end + 1 : -1;
      }
    }
    int at = glob && element == '\\' && p + 1 < pattern.length() ? p + 1 : p;
    return pattern.codePointAt(at) == c ? at + Character.charCount(c) : -1;
  }

  private static boolean inClass(String members, int c) {
    for (int i = 0; i < members.length(); i++) {
      int low = members.codePointAt(i);
      boolean range = i + 2 < members.length() && members.charAt(i + 1) == '-';
      if (range) {
        i += 2;
      }
      if (c >= low && c <= members.codePointAt(i)) {
        return true;
      }
    }
    return false;
  }
}
