package dev.toolhost.tools.search.regex;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/**
 * A program made deterministic as the text demands, in bounded memory. For one thread.
 *
 * <p>A state is the offset of its row in a table of moves. A move is the next state, negated if a
 * match ended just before the character that was read, or zero if it is not yet known.
 */
final class Automaton {
  /** Stands for the character beyond either end of the text. */
  static final int EDGE = -1;

  // Columns below 128 are ASCII. Each of the rest serves characters that the program treats alike.
  private static final int COLUMNS = 256;
  private static final int RETURN_COLUMN = 128;
  private static final int EDGE_COLUMN = 129;
  private static final int NO_COLUMN = 255;
  private static final int MAX_STATES = 4096;
  private static final int MAX_HELD_STEPS = 1 << 18;

  /** The live steps, most preferred first, and what was read last. */
  private record State(List<Integer> steps, Node.Side behind) {}

  private final Program program;
  private final boolean crossesLines;
  private final List<State> states = new ArrayList<>();
  private final Map<State, Integer> rows = new HashMap<>();
  private final Map<BitSet, Integer> columns = new HashMap<>();
  private final Map<Node.Side, Integer> starts = new EnumMap<>(Node.Side.class);
  private byte[] wideColumns = new byte[0];
  private int[] moves = new int[8 * COLUMNS];
  private int heldSteps;

  Automaton(Program program, boolean crossesLines) {
    this.program = program;
    this.crossesLines = crossesLines;
  }

  /** Valid until the next call of another method. The column of a carriage return stays zero. */
  int[] moves() {
    return moves;
  }

  int start(Node.Side behind) {
    Integer known = starts.get(behind);
    if (known == null) {
      known = row(new State(List.of(program.start()), behind));
      starts.put(behind, known);
    }
    return known;
  }

  boolean isDead(int state) {
    return states.get(state / COLUMNS - 1).steps().isEmpty();
  }

  /** Every state but the one returned may be forgotten. */
  int move(int state, int codePoint) {
    int column = column(codePoint);
    int known = moves[state + column];
    if (known != 0) {
      return known;
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    State from = states.get(state / COLUMNS - 1);
    if (states.size() >= MAX_STATES || heldSteps >= MAX_HELD_STEPS) {
      forget();
    }
    int origin = row(from);
    int move = follow(from, codePoint);
    moves[origin + column] = column == NO_COLUMN ? 0 : move;
    return move;
  }

  private void forget() {
    states.clear();
    rows.clear();
    heldSteps = 0;
    Arrays.fill(moves, 0);
    starts.clear();
  }

  private int follow(State from, int codePoint) {
    Node.Side ahead = Node.Side.of(codePoint);
    Node.Side left = program.isBackward() ? ahead : from.behind();
    Node.Side right = program.isBackward() ? from.behind() : ahead;
    boolean consumable = codePoint != EDGE && (crossesLines || codePoint != '\n');
    List<Integer> next = new ArrayList<>();
    BitSet seen = new BitSet(program.size());
    Deque<Integer> pending = new ArrayDeque<>(from.steps());
    boolean matched = false;
    // Going forward, a match ends every less preferred attempt. Going back, the longest wins.
    while (!pending.isEmpty() && (!matched || program.isBackward())) {
      int index = pending.pop();
      if (seen.get(index)) {
        continue;
      }
      seen.set(index);
      Program.Step step = program.step(index);
      if (step instanceof Program.Fork fork) {
        pending.push(fork.other());
        pending.push(fork.preferred());
      } else if (step instanceof Program.Check check && check.anchor().holds(left, right)) {
        pending.push(check.next());
      } else {
        matched |= step instanceof Program.Accept;
        advance(step, consumable ? codePoint : EDGE, next);
      }
    }
    int row = row(new State(next, ahead));
    return matched ? -row : row;
  }

  private static void advance(Program.Step step, int codePoint, List<Integer> next) {
    if (step instanceof Program.Skip skip) {
      next.add(skip.next());
    } else if (step instanceof Program.Consume consume
        && codePoint != EDGE
        && consume.character().test(codePoint)) {
      next.add(consume.next());
    }
  }

  private int row(State state) {
    Integer known = rows.get(state);
    if (known != null) {
      return known;
    }
    states.add(state);
    heldSteps += state.steps().size();
    int row = states.size() * COLUMNS;
    rows.put(state, row);
    if (row == moves.length) {
      moves = Arrays.copyOf(moves, row + row / COLUMNS / 2 * COLUMNS);
    }
    return row;
  }

  private int column(int codePoint) {
    if (codePoint == EDGE) {
      return EDGE_COLUMN;
    }
    if (codePoint < 128) {
      return codePoint == '\r' ? RETURN_COLUMN : codePoint;
    }
    if (codePoint >= wideColumns.length) {
      wideColumns = Arrays.copyOf(wideColumns, 2 * Integer.highestOneBit(codePoint));
    }
    if (wideColumns[codePoint] == 0) {
      wideColumns[codePoint] = (byte) classify(codePoint);
    }
    return wideColumns[codePoint] & 0xFF;
  }

  private int classify(int codePoint) {
    BitSet answers = new BitSet();
    int bit = 0;
    answers.set(bit++, CharSets.isWord(codePoint));
    for (Node.Single character : program.characters()) {
      answers.set(bit++, character.test(codePoint));
    }
    int free = EDGE_COLUMN + 1 + columns.size();
    return free == NO_COLUMN
        ? columns.getOrDefault(answers, NO_COLUMN)
        : columns.computeIfAbsent(answers, unseen -> free);
  }
}
