package dev.toolhost.api.glob;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expands {@code {a,b}}. As in a shell, unclosed braces and those with no comma are characters. */
public final class Braces {
  private Braces() {}

  /** Null if that would give more than {@code max} globs. */
  public static @Nullable List<String> expand(String glob, int max) {
    List<String> done = new ArrayList<>();
    Deque<String> pending = new ArrayDeque<>();
    pending.push(glob);
    while (!pending.isEmpty()) {
      String next = pending.pop();
      List<Integer> marks = firstGroup(next);
      if (done.size() + pending.size() + Math.max(1, marks.size() - 1) > max) {
        return null;
      }
      if (marks.isEmpty()) {
        done.add(next);
      }
      for (int i = marks.size() - 1; i > 0; i--) {
        pending.push(
            next.substring(0, marks.get(0))
                + next.substring(marks.get(i - 1) + 1, marks.get(i))
                + next.substring(marks.get(marks.size() - 1) + 1));
      }
    }
    return done;
  }

  /** The positions of the braces and own commas of the group that opens first; empty if none. */
  private static List<Integer> firstGroup(String glob) {
    List<Integer> first = List.of();
    Deque<List<Integer>> open = new ArrayDeque<>();
    for (int i = 0; i < glob.length(); i += glob.charAt(i) == '\\' ? 2 : 1) {
      char c = glob.charAt(i);
      if (c == '{') {
        open.push(new ArrayList<>(List.of(i)));
      } else if (c == ',' && !open.isEmpty()) {
        open.element().add(i);
      } else if (c == '}' && !open.isEmpty()) {
        List<Integer> marks = open.pop();
        marks.add(i);
        if (marks.size() > 2 && (first.isEmpty() || marks.get(0) < first.get(0))) {
          first = marks;
        }
      }
    }
    return first;
  }
}
