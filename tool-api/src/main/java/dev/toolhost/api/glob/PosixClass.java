package dev.toolhost.api.glob;

import java.util.Locale;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The ASCII sets that globs and regexes write as {@code [:name:]}. */
public enum PosixClass implements IntPredicate {
  ALNUM("09AZaz"),
  ALPHA("AZaz"),
  ASCII("\0\177"),
  BLANK("  \t\t"),
  CNTRL("\0\37\177\177"),
  DIGIT("09"),
  GRAPH("!~"),
  LOWER("az"),
  PRINT(" ~"),
  PUNCT("!/:@[`{~"),
  SPACE("\t\r  "),
  UPPER("AZ"),
  WORD("09AZ__az"),
  XDIGIT("09AFaf");

  private final String closedName = name().toLowerCase(Locale.ROOT) + ":]";
  private final String rangeEnds;

  PosixClass(String rangeEnds) {
    this.rangeEnds = rangeEnds;
  }

  /** The set whose name, followed by {@code :]}, stands at this position; null if there is none. */
  public static @Nullable PosixClass at(String text, int position) {
    for (PosixClass set : values()) {
      if (text.startsWith(set.closedName, position)) {
        return set;
      }
    }
    return null;
  }

  /** How many characters {@link #at} read. */
  int length() {
    return closedName.length();
  }

  @Override
  public boolean test(int c) {
    for (int i = 0; i < rangeEnds.length(); i += 2) {
      if (c >= rangeEnds.charAt(i) && c <= rangeEnds.charAt(i + 1)) {
        return true;
      }
    }
    return false;
  }
}
