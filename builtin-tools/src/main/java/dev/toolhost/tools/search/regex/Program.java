package dev.toolhost.tools.search.regex;

import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** A pattern as a nondeterministic automaton. It does not change once built. */
final class Program {
  private static final int MAX_SIZE = 100_000;
  private static final int MAX_DEPTH = 800;

  /** One state. Others are named by their index. */
  sealed interface Step {}

  record Consume(Node.Single character, int next) implements Step {}

  record Check(Node.Anchor anchor, int next) implements Step {}

  record Fork(int preferred, int other) implements Step {}

  /** Passes any character, to try a match further on. */
  record Skip(int next) implements Step {}

  record Accept() implements Step {}

  private final List<Step> steps = new ArrayList<>();
  private final Set<Node.Single> characters = Collections.newSetFromMap(new IdentityHashMap<>());
  private final boolean backward;
  private final int start;
  private boolean seesTextEdges;
  private int work;
  private int depth;

  /** A forward program finds a match anywhere. A backward one starts at a match's end. */
  Program(Node pattern, boolean backward) throws ToolException {
    this.backward = backward;
    int body = compile(pattern, add(new Accept()));
    start = backward ? body : add(new Fork(body, add(new Skip(steps.size() + 1))));
  }

  int start() {
    return start;
  }

  int size() {
    return steps.size();
  }

  Step step(int index) {
    return steps.get(index);
  }

  boolean isBackward() {
    return backward;
  }

  /** Every distinct test of a character. */
  Collection<Node.Single> characters() {
    return characters;
  }

  /** Whether a match can depend on more than one line. */
  boolean seesPastLine() {
    return seesTextEdges || characters.stream().anyMatch(character -> character.test('\n'));
  }

  private int add(Step step) {
    steps.add(step);
    return steps.size() - 1;
  }

  private int compile(Node node, int next) throws ToolException {
    if (++work > MAX_SIZE) {
      throw ToolException.invalidInput(
          "The regex pattern is too large: over "
              + MAX_SIZE
              + " parts with its counts multiplied out. Use smaller counts, or + and *.");
    }
    if (++depth > MAX_DEPTH) {
      throw ToolException.invalidInput("The regex pattern nests too deeply. Simplify it.");
    }
    int entry = compileParts(node, next);
    depth--;
    return entry;
  }

  private int compileParts(Node node, int next) throws ToolException {
    if (node instanceof Node.Single character) {
      characters.add(character);
      return add(new Consume(character, next));
    }
    if (node instanceof Node.Anchor anchor) {
      seesTextEdges |= anchor == Node.Anchor.TEXT_START || anchor == Node.Anchor.TEXT_END;
      return add(new Check(anchor, next));
    }
    if (node instanceof Node.Sequence sequence) {
      return sequence(sequence.parts(), next);
    }
    return node instanceof Node.Choice choice
        ? choice(choice.options(), next)
        : repeat((Node.Repeat) node, next);
  }

  private int sequence(List<Node> parts, int next) throws ToolException {
    int entry = next;
    for (int i = 0; i < parts.size(); i++) {
      entry = compile(parts.get(backward ? i : parts.size() - 1 - i), entry);
    }
    return entry;
  }

  private int choice(List<Node> options, int next) throws ToolException {
    int entry = compile(options.get(options.size() - 1), next);
    for (int i = options.size() - 2; i >= 0; i--) {
      entry = add(new Fork(compile(options.get(i), next), entry));
    }
    return entry;
  }

  private int repeat(Node.Repeat repeat, int next) throws ToolException {
    int entry = next;
    if (repeat.max() == Node.UNBOUNDED) {
      entry = add(new Accept()); // holds the loop's place until its body exists
      steps.set(entry, optional(repeat, entry, next));
    }
    for (int i = repeat.min(); i < repeat.max(); i++) {
      entry = add(optional(repeat, entry, next));
    }
    for (int i = 0; i < repeat.min(); i++) {
      entry = compile(repeat.body(), entry);
    }
    return entry;
  }

  private Fork optional(Node.Repeat repeat, int afterBody, int exit) throws ToolException {
    int body = compile(repeat.body(), afterBody);
    return repeat.greedy() ? new Fork(body, exit) : new Fork(exit, body);
  }
}
