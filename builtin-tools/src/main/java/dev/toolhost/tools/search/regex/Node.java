package dev.toolhost.tools.search.regex;

import java.util.List;
import java.util.function.IntPredicate;

/** A parsed pattern. Groups leave no trace, since nothing is captured. */
sealed interface Node {
  int UNBOUNDED = -1;

  /** Consumes one character. */
  sealed interface Single extends Node, IntPredicate {}

  record Literal(int codePoint, boolean anyCase) implements Single {
    @Override
    public boolean test(int other) {
      return other == codePoint || (anyCase && CharSets.fold(other) == CharSets.fold(codePoint));
    }
  }

  record OneOf(IntPredicate members) implements Single {
    @Override
    public boolean test(int codePoint) {
      return members.test(codePoint);
    }
  }

  record Sequence(List<Node> parts) implements Node {}

  record Choice(List<Node> options) implements Node {}

  record Repeat(Node body, int min, int max, boolean greedy) implements Node {}

  /** What lies on one side of a position. */
  enum Side {
    EDGE,
    NEWLINE,
    WORD,
    OTHER;

    static Side of(int codePoint) {
      if (codePoint < 0) {
        return EDGE;
      }
      if (codePoint == '\n') {
        return NEWLINE;
      }
      return CharSets.isWord(codePoint) ? WORD : OTHER;
    }
  }

  /** Tests a position without consuming anything. */
  enum Anchor implements Node {
    TEXT_START,
    TEXT_END,
    LINE_START,
    LINE_END,
    BOUNDARY,
    NOT_BOUNDARY,
    WORD_START,
    WORD_END;

    boolean holds(Side left, Side right) {
      return switch (this) {
        case TEXT_START -> left == Side.EDGE;
        case TEXT_END -> right == Side.EDGE;
        case LINE_START -> left == Side.EDGE || left == Side.NEWLINE;
        case LINE_END -> right == Side.EDGE || right == Side.NEWLINE;
        case BOUNDARY -> (left == Side.WORD) != (right == Side.WORD);
        case NOT_BOUNDARY -> (left == Side.WORD) == (right == Side.WORD);
        case WORD_START -> left != Side.WORD && right == Side.WORD;
        case WORD_END -> left == Side.WORD && right != Side.WORD;
      };
    }
  }
}
