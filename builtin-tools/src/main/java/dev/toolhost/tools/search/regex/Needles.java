package dev.toolhost.tools.search.regex;

import java.util.ArrayList;
import java.util.List;

/** Finds literals of which every match must hold one, so that most text never meets the regex. */
final class Needles {
  private static final int MAX_COUNT = 8;
  private static final int MAX_LENGTH = 32;

  /** Below this, stopping at each occurrence costs more than running the automaton. */
  private static final int MIN_SELECTIVITY = 40;

  private Needles() {}

  /** Empty if no set is worth looking for. */
  static List<Needle> of(Node node) {
    if (node instanceof Node.Sequence sequence) {
      return ofSequence(sequence.parts());
    }
    if (node instanceof Node.Repeat repeat && repeat.min() > 0) {
      return of(repeat.body());
    }
    if (node instanceof Node.Choice choice) {
      return ofChoice(choice.options());
    }
    return List.of();
  }

  private static List<Needle> ofChoice(List<Node> options) {
    List<Needle> all = new ArrayList<>();
    for (Node option : options) {
      List<Needle> own = of(option);
      all.addAll(own);
      if (own.isEmpty() || all.size() > MAX_COUNT) {
        return List.of();
      }
    }
    return all;
  }

  private static List<Needle> ofSequence(List<Node> parts) {
    List<Needle> best = List.of();
    List<Node.Literal> run = new ArrayList<>();
    for (Node part : parts) {
      if (part instanceof Node.Literal literal
          && hasFixedBytes(literal)
          && run.size() < MAX_LENGTH) {
        run.add(literal);
      } else if (!(part instanceof Node.Anchor)) {
        best = better(better(best, ofRun(run)), of(part));
        run.clear();
      }
    }
    return better(best, ofRun(run));
  }

  /**
   * A newline may be stored as CRLF, U+FFFD stands for any bad byte, and k and s each have a third
   * case outside ASCII.
   */
  private static boolean hasFixedBytes(Node.Literal literal) {
    int c = literal.codePoint();
    if (c == '\n' || c == 0xFFFD) {
      return false;
    }
    boolean caseless = Character.getType(c) == Character.OTHER_LETTER;
    return !literal.anyCase() || caseless || (c < 128 && "kKsS".indexOf(c) < 0);
  }

  private static List<Needle> ofRun(List<Node.Literal> run) {
    if (run.isEmpty()) {
      return List.of();
    }
    Needle needle = new Needle(run);
    return needle.selectivity() < MIN_SELECTIVITY ? List.of() : List.of(needle);
  }

  private static List<Needle> better(List<Needle> one, List<Needle> other) {
    return worth(other) > worth(one) ? other : one;
  }

  private static int worth(List<Needle> needles) {
    int weakest = Integer.MAX_VALUE;
    for (Needle needle : needles) {
      weakest = Math.min(weakest, needle.selectivity());
    }
    return needles.isEmpty() ? 0 : weakest / needles.size();
  }
}
