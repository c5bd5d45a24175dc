package dev.toolhost.tools.search.walk;

import dev.toolhost.api.ToolException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Expands {@code {a,b}} in globs, and splits lists of globs. */
public final class Braces {
  private static final int MAX_EXPANSIONS = 2000;

  private Braces() {}

  /** Splits at commas outside braces, and at spaces before a glob that starts with * or !. */
  public static List<String> splitList(String globs) {
    List<String> all = new ArrayList<>();
    for (String part : splitAtCommas(globs)) {
      for (String glob : part.split(" (?=[*!])", -1)) {
        if (!glob.isBlank()) {
          all.add(glob.strip());
        }
      }
    }
    return all;
  }

  /** Braces with no comma between them are ordinary characters, as in a shell. */
  static List<String> expand(String glob) throws ToolException {
    List<String> done = new ArrayList<>();
    Deque<String> pending = new ArrayDeque<>(List.of(glob));
    while (!pending.isEmpty()) {
      String next = pending.remove();
      if (!expandFirst(next, pending)) {
        done.add(next);
      }
      if (done.size() + pending.size() > MAX_EXPANSIONS) {
        throw ToolException.invalidInput(
            "The glob's braces give more than " + MAX_EXPANSIONS + " patterns. Use * instead.");
      }
    }
    return done;
  }

  private static boolean expandFirst(String glob, Deque<String> results) throws ToolException {
    for (int open = 0; open < glob.length(); open += glob.charAt(open) == '\\' ? 2 : 1) {
      if (glob.charAt(open) != '{') {
        continue;
      }
      int close = find(glob, '}', open + 1);
      if (close == glob.length()) {
        throw ToolException.invalidInput(
            "The glob " + glob + " has an unclosed {. Write \\{ for the character itself.");
      }
      List<String> options = splitAtCommas(glob.substring(open + 1, close));
      if (options.size() > 1) {
        for (String option : options) {
          results.add(glob.substring(0, open) + option + glob.substring(close + 1));
        }
        return true;
      }
    }
    return false;
  }

  private static List<String> splitAtCommas(String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (start <= text.length()) {
      int comma = find(text, ',', start);
      parts.add(text.substring(start, comma));
      start = comma + 1;
    }
    return parts;
  }

  /** The first such character outside inner braces and not escaped, or the text's length. */
  private static int find(String text, char wanted, int from) {
    int depth = 0;
    for (int i = from; i < text.length(); i += text.charAt(i) == '\\' ? 2 : 1) {
      char c = text.charAt(i);
      if (c == wanted && depth <= 0) {
        return i;
      }
      depth += c == '{' ? 1 : 0;
      depth -= c == '}' ? 1 : 0;
    }
    return text.length();
  }
}
