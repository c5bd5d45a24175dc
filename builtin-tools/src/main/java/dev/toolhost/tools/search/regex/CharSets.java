package dev.toolhost.tools.search.regex;

import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Named sets of characters, and case folding. The tables are the JDK's. */
final class CharSets {
  private static final int WORD_CATEGORIES =
      1 << Character.NON_SPACING_MARK
          | 1 << Character.ENCLOSING_MARK
          | 1 << Character.COMBINING_SPACING_MARK
          | 1 << Character.DECIMAL_DIGIT_NUMBER
          | 1 << Character.CONNECTOR_PUNCTUATION;

  private CharSets() {}

  /** The union, without the deep call chain that {@link IntPredicate#or} would build. */
  static IntPredicate anyOf(List<IntPredicate> sets) {
    return c -> {
      for (IntPredicate set : sets) {
        if (set.test(c)) {
          return true;
        }
      }
      return false;
    };
  }

  /** A Unicode category, script or binary property, or null if there is none of that name. */
  static @Nullable IntPredicate property(String name) {
    String plain = name.strip().replace(' ', '_').replace(':', '=');
    if (plain.equalsIgnoreCase("any")) {
      return c -> true;
    }
    String spelled = plain.contains("=") ? plain : "Is" + shortName(plain);
    try {
      Pattern property = Pattern.compile("\\p{" + spelled + "}");
      return c -> property.matcher(Character.toString(c)).matches();
    } catch (PatternSyntaxException unknown) {
      return null;
    }
  }

  private static String shortName(String name) {
    return switch (name.replace("_", "").toLowerCase(Locale.ROOT)) {
      case "uppercaseletter" -> "Lu";
      case "lowercaseletter" -> "Ll";
      case "decimalnumber" -> "Nd";
      case "currencysymbol" -> "Sc";
      case "number" -> "N";
      case "mark" -> "M";
      case "symbol" -> "S";
      case "separator" -> "Z";
      default -> name;
    };
  }

  static boolean isWord(int c) {
    return Character.isAlphabetic(c)
        || (WORD_CATEGORIES >> Character.getType(c) & 1) != 0
        || c == 0x200C
        || c == 0x200D;
  }

  static boolean isSpace(int c) {
    return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
  }

  /** One value for all the cases of a letter. Turkish dotted and dotless i stand alone. */
  static int fold(int c) {
    return c == 0x130 || c == 0x131 ? c : Character.toLowerCase(Character.toUpperCase(c));
  }

  static IntPredicate inAnyCase(IntPredicate set) {
    return c -> {
      int lower = fold(c);
      int upper = Character.toUpperCase(lower);
      return set.test(c) || set.test(lower) || (fold(upper) == lower && set.test(upper));
    };
  }
}
