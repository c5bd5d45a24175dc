package dev.toolhost.tools.search.regex;

import dev.toolhost.api.ToolException;
import java.util.List;

/**
 * A compiled pattern, safe to share between threads. No library serves: the JDK's engine
 * backtracks, and RE2/J's {@code \w} and {@code \b} know only ASCII.
 */
public final class Regex {
  private final Program forward;
  private final Program backward;
  private final List<Needle> needles;
  private final boolean spansLines;
  private final boolean seesReturns;

  /** With {@code multiline}, a match may span lines and a dot matches a line break. */
  public Regex(String pattern, boolean ignoreCase, boolean multiline) throws ToolException {
    Parser parser = new Parser(pattern, ignoreCase, multiline);
    Node parsed = parser.parse();
    forward = new Program(parsed, false);
    backward = new Program(parsed, true);
    needles = Needles.of(parsed);
    spansLines = multiline && forward.seesPastLine();
    seesReturns = parser.namesReturn();
  }

  /** Whether the text must be searched whole, rather than some lines at a time. */
  public boolean spansLines() {
    return spansLines;
  }

  public Finder newFinder() {
    return new Finder(
        new Automaton(forward, spansLines), new Automaton(backward, true), needles, seesReturns);
  }
}
