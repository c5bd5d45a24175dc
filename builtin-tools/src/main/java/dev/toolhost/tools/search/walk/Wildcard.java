package dev.toolhost.tools.search.walk;

import dev.toolhost.tools.search.regex.CharSets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A pattern for one name, with {@code *}, {@code ?}, {@code [...]} and backslash escapes. */
final class Wildcard {
  private static final int STAR = -1;
  private static final int FIRST_SET = -2;

  private final String source;
  private final List<IntPredicate> sets = new ArrayList<>();

  /** Each is a code point, {@link #STAR}, or an index into the sets counted down from there. */
  private final int[] tokens;

  private final String prefix;
  private final String suffix;
  private boolean wellFormed = true;
  private int position;

  Wildcard(String source) {
    this.source = source;
    int[] read = new int[source.length()];
    int count = 0;
    while (position < source.length()) {
      read[count++] = readToken();
    }
    tokens = Arrays.copyOf(read, count);
    int head = 0;
    while (head < count && tokens[head] >= 0) {
      head++;
    }
    int tail = count;
    while (tail > 0 && tokens[tail - 1] >= 0) {
      tail--;
    }
    prefix = new String(tokens, 0, head);
    suffix = new String(tokens, tail, count - tail);
  }

  String source() {
    return source;
  }

  /** False if a bracket is unclosed or the last character is a lone backslash. */
  boolean isWellFormed() {
    return wellFormed;
  }

  /** The one name that matches, if there is only one. */
  @Nullable String literal() {
    return prefix.codePointCount(0, prefix.length()) == tokens.length ? prefix : null;
  }

  /** What every matching name ends with. */
  String suffix() {
    return suffix;
  }

  boolean matches(String name) {
    if (!name.endsWith(suffix) || !name.startsWith(prefix)) {
      return false;
    }
    int token = 0;
    int at = 0;
    int afterStar = -1;
    int starEnd = 0;
    while (at < name.length()) {
      int c = name.codePointAt(at);
      if (token < tokens.length && tokens[token] == STAR) {
        afterStar = ++token;
        starEnd = at;
      } else if (token < tokens.length && accepts(tokens[token], c)) {
        token++;
        at += Character.charCount(c);
      } else if (afterStar < 0) {
        return false;
      } else {
        token = afterStar;
        starEnd += Character.charCount(name.codePointAt(starEnd));
        at = starEnd;
      }
    }
    while (token < tokens.length && tokens[token] == STAR) {
      token++;
    }
    return token == tokens.length;
  }

  private boolean accepts(int token, int c) {
    return token >= 0 ? token == c : sets.get(FIRST_SET - token).test(c);
  }

  private int readToken() {
    if (take("*")) {
      return STAR;
    }
    if (take("?")) {
      sets.add(c -> true);
    } else if (take("[")) {
      sets.add(readSet());
    } else {
      return readCharacter();
    }
    return FIRST_SET - (sets.size() - 1);
  }

  private IntPredicate readSet() {
    boolean negated = take("!") || take("^");
    List<IntPredicate> members = new ArrayList<>();
    do {
      members.add(readMember());
    } while (wellFormed && !take("]"));
    return negated ? CharSets.anyOf(members).negate() : CharSets.anyOf(members);
  }

  private IntPredicate readMember() {
    int close = source.startsWith("[:", position) ? source.indexOf(":]", position + 2) : -1;
    IntPredicate named = close < 0 ? null : CharSets.posix(source.substring(position + 2, close));
    if (named != null) {
      position = close + 2;
      return named;
    }
    int low = readCharacter();
    int high = !source.startsWith("-]", position) && take("-") ? readCharacter() : low;
    return c -> c == low || (c > low && c <= high);
  }

  private int readCharacter() {
    take("\\");
    if (position == source.length()) {
      wellFormed = false;
      return 0;
    }
    int c = source.codePointAt(position);
    position += Character.charCount(c);
    return c;
  }

  private boolean take(String token) {
    boolean seen = source.startsWith(token, position);
    position += seen ? token.length() : 0;
    return seen;
  }
}
