package dev.toolhost.runtime.spill;

/** Lays out a notice and the two ends of a long text within a limit. */
final class Preview {
  /** Left free for a line that a tool or the host adds, such as an exit code. */
  private static final int MAX_RESERVE = 500;

  private static final int GAP_MARK_SIZE = 60;

  /** How much is given up to cut at the end of a line. */
  private static final int MAX_LINE_TRIM = 200;

  private Preview() {}

  /** The notice is never cut, since it holds the path: under a tiny limit it is all there is. */
  static String of(String notice, String head, String tail, long chars, int limit) {
    int each = (limit - Math.min(limit / 10, MAX_RESERVE) - notice.length() - GAP_MARK_SIZE) / 2;
    if (each <= 0) {
      return notice;
    }
    int trim = Math.min(each / 4, MAX_LINE_TRIM);
    String start = start(head, Math.min(each, head.length()), trim);
    String end = end(tail, Math.max(0, tail.length() - each), trim);
    long left = chars - start.length() - end.length();
    return notice
        + "\n\n"
        + start
        + (start.endsWith("\n") ? "" : "\n")
        + "[... "
        + left
        + " characters left out ...]\n"
        + end;
  }

  static int boundaryAtOrBefore(String text, int index) {
    return splitsPair(text, index) ? index - 1 : index;
  }

  private static String start(String text, int cut, int trim) {
    int lineEnd = text.lastIndexOf('\n', cut - 1) + 1;
    return text.substring(
        0, lineEnd > 0 && cut - lineEnd <= trim ? lineEnd : boundaryAtOrBefore(text, cut));
  }

  private static String end(String text, int cut, int trim) {
    int lineStart = text.indexOf('\n', cut) + 1;
    if (lineStart > 0 && lineStart - cut <= trim) {
      return text.substring(lineStart);
    }
    return text.substring(splitsPair(text, cut) ? cut + 1 : cut);
  }

  private static boolean splitsPair(String text, int index) {
    return index > 0
        && index < text.length()
        && Character.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
  }
}
