package dev.toolhost.runtime.shell;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes here-documents out of the grammar's sight, since it misreads many and is slow on large
 * ones. This is a guess that ignores quoting; {@link ScriptWalk} reads the real text, and notices a
 * wrong one.
 */
final class HereDocuments {
  private static final Pattern OPENING =
      Pattern.compile("(?<!<)<<(-?)[ \\t]*+(['\"]?)([A-Za-z_][\\w.-]*+)\\2(?=[\\s;&|<>)])");

  private HereDocuments() {}

  /**
   * The same length, with each operator turned into a plain redirection and its body into blanks. A
   * body that may hold a substitution stays, because only the grammar can find where that ends.
   */
  static String blanked(String script) {
    char[] text = script.toCharArray();
    Matcher opening = OPENING.matcher(script);
    int lineEnd = -1;
    int bodiesEnd = -1;
    int from = 0;
    while (opening.find(from)) {
      if (opening.start() > lineEnd && opening.start() < bodiesEnd) {
        from = bodiesEnd;
        continue;
      }
      if (opening.start() > lineEnd) {
        lineEnd = script.indexOf('\n', opening.end());
        bodiesEnd = lineEnd;
      }
      int end =
          lineEnd < 0 || script.charAt(lineEnd - 1) == '\\'
              ? -1
              : closingLineEnd(script, bodiesEnd, opening.group(3), !opening.group(1).isEmpty());
      if (end < 0) {
        break;
      }
      if (!opening.group(2).isEmpty() || !script.substring(bodiesEnd, end).contains("$(")) {
        Arrays.fill(text, opening.start() + 1, opening.end(), 'x');
        Arrays.fill(text, bodiesEnd + 1, end, ' ');
      }
      bodiesEnd = end;
      from = opening.end();
    }
    return new String(text);
  }

  /** The end of the first line after this line break that is the delimiter; -1 if none is. */
  private static int closingLineEnd(String script, int after, String delimiter, boolean tabs) {
    for (int at = after; at >= 0; at = script.indexOf('\n', at + 1)) {
      int start = at + 1;
      while (tabs && script.startsWith("\t", start)) {
        start++;
      }
      int end = start + delimiter.length();
      if (script.startsWith(delimiter, start)
          && (end == script.length() || script.charAt(end) == '\n')) {
        return end;
      }
    }
    return -1;
  }
}
