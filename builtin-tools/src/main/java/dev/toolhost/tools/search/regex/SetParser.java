package dev.toolhost.tools.search.regex;

import dev.toolhost.api.ToolException;
import dev.toolhost.api.glob.PosixClass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Parses the parts of a pattern that stand for one character: escapes and bracketed classes. */
final class SetParser {
  private final Source source;
  private boolean namesReturn;

  SetParser(Source source) {
    this.source = source;
  }

  /** Whether a carriage return was written, so that the user means to see them. */
  boolean namesReturn() {
    return namesReturn;
  }

  Node.Literal literal(int codePoint) {
    namesReturn |= codePoint == '\r';
    return new Node.Literal(codePoint, source.has('i'));
  }

  /** Parses what follows a backslash. */
  Node.Single escape() throws ToolException {
    int c = source.next();
    return switch (c) {
      case 'd', 'D' -> shorthand(Character::isDigit, c == 'D');
      case 's', 'S' -> shorthand(CharSets::isSpace, c == 'S');
      case 'w', 'W' -> shorthand(CharSets::isWord, c == 'W');
      case 'p', 'P' -> property(c == 'P');
      case 'x' -> literal(hex(2));
      case 'u' -> literal(hex(4));
      case 'U' -> literal(hex(8));
      case 'a', 'f', 'n', 'r', 't', 'v' -> literal("\7\f\n\r\t\13".charAt("afnrtv".indexOf(c)));
      default -> {
        if (Character.isDigit(c)) {
          throw source.error("backreferences are not supported; repeat the group's pattern");
        }
        if (Character.isLetter(c)) {
          throw source.error("unknown escape \\" + Character.toString(c));
        }
        yield literal(c);
      }
    };
  }

  private Node.Single shorthand(IntPredicate unicode, boolean negated) {
    IntPredicate set = source.has('u') ? unicode : unicode.and(c -> c < 128);
    return new Node.OneOf(negated ? set.negate() : set);
  }

  private Node.Single property(boolean negated) throws ToolException {
    String name =
        source.take("{") ? source.until('}', "unclosed \\p{") : Character.toString(source.next());
    IntPredicate set = CharSets.property(name);
    if (set == null) {
      throw source.error("unknown Unicode property " + name);
    }
    return finish(set, negated);
  }

  private Node.Single finish(IntPredicate set, boolean negated) {
    IntPredicate cased = source.has('i') ? CharSets.inAnyCase(set) : set;
    return new Node.OneOf(negated ? cased.negate() : cased);
  }

  private int hex(int width) throws ToolException {
    StringBuilder digits = new StringBuilder();
    if (source.take("{")) {
      digits.append(source.until('}', "unclosed hexadecimal escape"));
    } else {
      for (int i = 0; i < width; i++) {
        digits.appendCodePoint(source.next());
      }
    }
    int value;
    try {
      value = Integer.parseUnsignedInt(digits.toString(), 16);
    } catch (NumberFormatException notHex) {
      throw source.error(digits + " is not a hexadecimal number");
    }
    if (!Character.isValidCodePoint(value) || Character.getType(value) == Character.SURROGATE) {
      throw source.error(digits + " is not a Unicode character");
    }
    if (value > 127 && !source.has('u')) {
      throw source.error("raw bytes cannot be searched for; remove (?-u)");
    }
    return value;
  }

  /** Parses what follows an opening bracket. */
  Node.Single bracket() throws ToolException {
    boolean negated = source.take("^");
    IntPredicate set = union(true);
    int levels = 0;
    while (!source.take("]")) {
      source.nest(1);
      levels++;
      int operator = source.next();
      source.next();
      IntPredicate left = set;
      IntPredicate right = union(false);
      set =
          switch (operator) {
            case '&' -> left.and(right);
            case '-' -> left.and(right.negate());
            default -> c -> left.test(c) != right.test(c);
          };
    }
    source.nest(-levels);
    return new Node.OneOf(negated ? set.negate() : set);
  }

  private IntPredicate union(boolean opening) throws ToolException {
    List<IntPredicate> members = new ArrayList<>();
    source.skipLayout();
    while (opening && source.take("-")) {
      members.add(literal('-'));
    }
    while ((opening && members.isEmpty()) || !endsUnion()) {
      members.add(member());
      source.skipLayout();
    }
    return CharSets.anyOf(members);
  }

  private boolean endsUnion() {
    return source.sees("]") || source.sees("&&") || source.sees("--") || source.sees("~~");
  }

  private IntPredicate member() throws ToolException {
    if (source.take("[:")) {
      return posix();
    }
    if (source.take("[")) {
      source.nest(1);
      IntPredicate inner = bracket();
      source.nest(-1);
      return inner;
    }
    Node.Single first = character();
    if (source.sees("-]") || source.sees("--") || !source.sees("-")) {
      return first;
    }
    if (!(first instanceof Node.Literal low)) {
      return first;
    }
    source.next();
    if (!(character() instanceof Node.Literal high) || high.codePoint() < low.codePoint()) {
      throw source.error("a range must run from a lower character to a higher one");
    }
    return finish(c -> c >= low.codePoint() && c <= high.codePoint(), false);
  }

  private IntPredicate posix() throws ToolException {
    boolean negated = source.take("^");
    String name = source.until(']', "unclosed [:name:]") + "]";
    PosixClass set = PosixClass.at(name, 0);
    if (set == null) {
      throw source.error("unknown class [:" + name);
    }
    return finish(set, negated);
  }

  private Node.Single character() throws ToolException {
    if (source.atEnd()) {
      throw source.error("unclosed [; write \\[ for the character itself");
    }
    return source.take("\\") ? escape() : literal(source.next());
  }
}
