package dev.toolhost.tools.search.regex;

import dev.toolhost.api.ToolException;

/** A pattern's text, with the position reached and the flags in force there. */
final class Source {
  private static final String FLAGS = "imsxuUR";
  private static final int MAX_DEPTH = 250;

  private final String text;
  private int position;
  private int depth;
  private int flags;

  Source(String text) {
    this.text = text;
  }

  boolean atEnd() {
    return position == text.length();
  }

  boolean sees(String token) {
    return text.startsWith(token, position);
  }

  boolean take(String token) {
    boolean seen = sees(token);
    position += seen ? token.length() : 0;
    return seen;
  }

  int next() throws ToolException {
    if (atEnd()) {
      throw error("it ends too soon");
    }
    int c = text.codePointAt(position);
    position += Character.charCount(c);
    return c;
  }

  /** The text before the next {@code closer}, which is consumed too. */
  String until(char closer, String problem) throws ToolException {
    int end = text.indexOf(closer, position);
    if (end < 0) {
      throw error(problem);
    }
    String inside = text.substring(position, end);
    position = end + 1;
    return inside;
  }

  /** Passes white space and comments, where the {@code x} flag makes them meaningless. */
  void skipLayout() {
    boolean inComment = false;
    while (has('x') && !atEnd()) {
      char c = text.charAt(position);
      inComment = c == '#' || (inComment && c != '\n');
      if (!inComment && !Character.isWhitespace(c)) {
        return;
      }
      position++;
    }
  }

  boolean has(char flag) {
    return (flags >> FLAGS.indexOf(flag) & 1) != 0;
  }

  void set(int flag, boolean on) throws ToolException {
    int index = FLAGS.indexOf(flag);
    if (index < 0) {
      throw error("unknown flag " + Character.toString(flag));
    }
    flags = on ? flags | 1 << index : flags & ~(1 << index);
  }

  int flags() {
    return flags;
  }

  void restore(int savedFlags) {
    flags = savedFlags;
  }

  /** Notes a change in nesting, which is bounded because every later stage recurses on it. */
  void nest(int levels) throws ToolException {
    depth += levels;
    if (depth > MAX_DEPTH) {
      throw error("it nests more than " + MAX_DEPTH + " deep");
    }
  }

  ToolException error(String problem) {
    return ToolException.invalidInput(
        "Invalid regex pattern at character " + position + ": " + problem + ".");
  }
}
