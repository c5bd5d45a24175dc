package dev.toolhost.tools.notebook;

import dev.toolhost.tools.notebook.JsonSpan.Member;
import java.util.List;

/**
 * The white space of one JSON object or list, so that new text looks like the text around it.
 *
 * @param close what comes before the closing bracket: a line break and an indent, or nothing
 * @param step the indent that each level adds
 */
record Layout(String close, String step, String colon, String comma) {
  static Layout of(JsonSpan object, List<Member> members) {
    if (members.isEmpty()) {
      return new Layout("", "", ": ", ", ");
    }
    String open = object.spaceBefore(members.get(0).start());
    String close = object.spaceBefore(object.end() - 1);
    String afterComma = object.spaceBefore(members.get(members.size() - 1).start());
    return new Layout(
        close,
        open.startsWith(close) ? open.substring(close.length()) : "",
        ":" + object.spaceBefore(members.get(0).value().start()),
        open.isEmpty() ? "," + afterComma : ",");
  }

  /** What comes after the opening bracket. */
  String open() {
    return close + step;
  }

  String separator() {
    return comma + open();
  }

  Layout nested() {
    return new Layout(open(), step, colon, comma);
  }
}
