package dev.toolhost.runtime.shell;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the working folder through a script. A {@code cd} may fail or be skipped, so the folder
 * that it left is ruled out only along the chain of {@code &&} that follows it.
 */
final class Whereabouts {
  private final Deque<Folders> outsideBrackets = new ArrayDeque<>();
  private final Deque<Integer> bracketsAroundLoops = new ArrayDeque<>();
  private Folders current;
  private Folders anyVisited;
  private @Nullable Folders ifLastSucceeded;
  private String lastToken = "";

  private int openCases;
  private boolean hasFunctions;

  Whereabouts(Folders start) {
    current = start;
    anyVisited = start;
  }

  Folders current() {
    return current;
  }

  Whereabouts subshell() {
    return new Whereabouts(current);
  }

  /** Whether a {@code cd} here could also affect commands that come earlier in the text. */
  boolean mayRepeat() {
    return hasFunctions
        || (!bracketsAroundLoops.isEmpty() && bracketsAroundLoops.peek() >= outsideBrackets.size());
  }

  boolean followsPipe() {
    return lastToken.equals("|") || lastToken.equals("|&");
  }

  void function() {
    hasFunctions = true;
  }

  /** Notes a command, with where it leads if it is a {@code cd}. */
  void command(@Nullable Folders destination) {
    boolean certain = !lastToken.startsWith("|") && !lastToken.equals("!");
    ifLastSucceeded = certain ? destination : null;
    if (destination != null) {
      current = current.or(mayRepeat() ? destination.orAnywhere() : destination);
      anyVisited = anyVisited.or(current);
    }
    lastToken = "";
  }

  void newline() {
    if (lastToken.isEmpty()) {
      token(";");
    }
  }

  void token(String token) {
    switch (token) {
      case "&&" -> current = Objects.requireNonNullElse(ifLastSucceeded, current);
      case "|", "|&" -> {}
      case "(" -> outsideBrackets.push(anyVisited);
      default -> {
        // In a case statement a bracket may end a pattern instead of a subshell.
        if (token.equals(")") && openCases == 0 && !outsideBrackets.isEmpty()) {
          anyVisited = outsideBrackets.pop();
        }
        current = anyVisited;
      }
    }
    switch (token) {
      case "while", "until", "for", "select" -> bracketsAroundLoops.push(outsideBrackets.size());
      case "done" -> bracketsAroundLoops.poll();
      case "case" -> openCases++;
      case "esac" -> {
        openCases--;
        outsideBrackets.clear();
      }
      default -> {}
    }
    ifLastSucceeded = null;
    lastToken = token;
  }
}
