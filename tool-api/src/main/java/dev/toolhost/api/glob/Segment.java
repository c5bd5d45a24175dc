package dev.toolhost.api.glob;

/**
 * The glob for one name, with the literal text that rules most names out quickly.
 *
 * @param longest the longest run of literal text
 * @param wildcards how many of {@code *}, {@code ?} and {@code [...]} it has
 * @param starsOnly each of those is a {@code *}
 */
record Segment(
    String source, String prefix, String suffix, String longest, int wildcards, boolean starsOnly) {

  static Segment of(String source) {
    String prefix = "";
    String longest = "";
    int wildcards = 0;
    boolean starsOnly = true;
    int runStart = 0;
    int i = 0;
    while (i < source.length()) {
      int end = Wildcard.elementEnd(source, i);
      if (end < 0) {
        return new Segment(source, prefix, "", longest, wildcards + 1, false);
      }
      if (Wildcard.isSpecial(source.charAt(i))) {
        String run = Wildcard.unescape(source.substring(runStart, i));
        prefix = wildcards++ == 0 ? run : prefix;
        longest = longer(longest, run);
        starsOnly &= source.charAt(i) == '*';
        runStart = end;
      }
      i = end;
    }
    String suffix = Wildcard.unescape(source.substring(runStart));
    return new Segment(source, prefix, suffix, longer(longest, suffix), wildcards, starsOnly);
  }

  static String longer(String one, String other) {
    return other.length() > one.length() ? other : one;
  }

  boolean matches(String name) {
    if (wildcards == 0) {
      return name.equals(suffix);
    }
    if (!name.endsWith(suffix) || !name.startsWith(prefix)) {
      return false;
    }
    return (wildcards == 1 && starsOnly)
        ? name.length() >= prefix.length() + suffix.length()
        : name.contains(longest) && Wildcard.matchesName(source, name);
  }
}
