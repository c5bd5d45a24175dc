package dev.toolhost.tools.search.regex;

import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;

/** Parses the syntax of ripgrep's default engine. */
final class Parser {
  private static final String BAD_COUNT =
      "{ must start a count such as {2} or {1,3}; write \\{ for the character itself";

  private final Source source;
  private final SetParser sets;
  private final boolean multiline;

  Parser(String pattern, boolean ignoreCase, boolean multiline) throws ToolException {
    this.source = new Source(pattern);
    this.sets = new SetParser(source);
    this.multiline = multiline;
    source.set('m', true);
    source.set('u', true);
    source.set('i', ignoreCase);
    source.set('s', multiline);
  }

  Node parse() throws ToolException {
    Node pattern = choice();
    if (source.take(")")) {
      throw source.error("unopened ); write \\) for the character itself");
    }
    return pattern;
  }

  boolean namesReturn() {
    return sets.namesReturn();
  }

  private Node choice() throws ToolException {
    List<Node> options = new ArrayList<>();
    do {
      options.add(sequence());
    } while (source.take("|"));
    return options.size() == 1 ? options.get(0) : new Node.Choice(options);
  }

  private Node sequence() throws ToolException {
    List<Node> parts = new ArrayList<>();
    source.skipLayout();
    while (!source.atEnd() && !source.sees("|") && !source.sees(")")) {
      Node part = repeated(atom());
      if (part instanceof Node.Sequence group) {
        parts.addAll(group.parts());
      } else {
        parts.add(part);
      }
    }
    return new Node.Sequence(parts);
  }

  private Node repeated(Node body) throws ToolException {
    source.skipLayout();
    if (source.take("*")) {
      return repeat(body, 0, Node.UNBOUNDED);
    }
    if (source.take("+")) {
      return repeat(body, 1, Node.UNBOUNDED);
    }
    if (source.take("?")) {
      return repeat(body, 0, 1);
    }
    if (!source.take("{")) {
      return body;
    }
    String counts = source.until('}', BAD_COUNT);
    int comma = counts.indexOf(',');
    int min = count(comma < 0 ? counts : counts.substring(0, comma));
    String upper = counts.substring(comma + 1);
    int max = upper.isBlank() ? Node.UNBOUNDED : count(upper);
    if (max != Node.UNBOUNDED && max < min) {
      throw source.error("a count must run from a lower number to a higher one");
    }
    return repeat(body, min, max);
  }

  private Node repeat(Node body, int min, int max) throws ToolException {
    source.nest(1);
    Node repeat = repeated(new Node.Repeat(body, min, max, source.take("?") == source.has('U')));
    source.nest(-1);
    return repeat;
  }

  private int count(String digits) throws ToolException {
    try {
      return (int)
          Math.min(
              Integer.MAX_VALUE, Integer.toUnsignedLong(Integer.parseUnsignedInt(digits.strip())));
    } catch (NumberFormatException notACount) {
      throw source.error(BAD_COUNT);
    }
  }

  private Node atom() throws ToolException {
    int c = source.next();
    Node atom =
        switch (c) {
          case '(' -> group();
          case '[' -> sets.bracket();
          case '\\' -> escape();
          case '.' -> new Node.OneOf(source.has('s') ? any -> true : any -> any != '\n');
          case '^' -> start(!source.has('m'));
          case '$' -> end(!source.has('m'));
          case '*', '+', '?', '{' ->
              throw source.error(
                  "nothing to repeat; write \\" + (char) c + " for the character itself");
          default -> sets.literal(c);
        };
    if (!multiline && atom instanceof Node.Literal literal && literal.codePoint() == '\n') {
      throw source.error("a line break can only match when multiline is true");
    }
    return atom;
  }

  private Node start(boolean ofText) {
    return ofText && multiline ? Node.Anchor.TEXT_START : Node.Anchor.LINE_START;
  }

  private Node end(boolean ofText) {
    return ofText && multiline ? Node.Anchor.TEXT_END : Node.Anchor.LINE_END;
  }

  private Node escape() throws ToolException {
    if (source.take("b{start}") || source.take("<")) {
      return Node.Anchor.WORD_START;
    }
    if (source.take("b{end}") || source.take(">")) {
      return Node.Anchor.WORD_END;
    }
    if (source.take("b")) {
      return Node.Anchor.BOUNDARY;
    }
    if (source.take("B")) {
      return Node.Anchor.NOT_BOUNDARY;
    }
    if (source.take("A")) {
      return start(true);
    }
    return source.take("z") ? end(true) : sets.escape();
  }

  private Node group() throws ToolException {
    if (source.take("?=") || source.take("?!") || source.take("?<=") || source.take("?<!")) {
      throw source.error("look-ahead and look-behind are not supported; match that text too");
    }
    int outerFlags = source.flags();
    if (source.take("?P<") || source.take("?<")) {
      source.until('>', "unclosed group name");
    } else if (source.take("?")) {
      readFlags();
      if (source.take(")")) {
        return new Node.Sequence(List.of());
      }
      source.take(":");
    }
    source.nest(1);
    Node body = choice();
    source.nest(-1);
    if (!source.take(")")) {
      throw source.error("unclosed (; write \\( for the character itself");
    }
    source.restore(outerFlags);
    return body;
  }

  private void readFlags() throws ToolException {
    boolean on = true;
    while (!source.sees(")") && !source.sees(":")) {
      on &= !source.take("-");
      source.set(source.next(), on);
    }
  }
}
