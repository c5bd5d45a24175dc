package dev.toolhost.tools.text;

import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Works out which lines two texts share, in close to linear time. */
final class LineMatching {
  /** Old lines that give way to new ones. Ranges leave out their ends. */
  record Delta(int oldFrom, int oldTo, int newFrom, int newTo) {}

  /** Myers's search is quadratic in the number of differences, so it is given up past this many. */
  private static final int MAX_DIFFERENCES = 1000;

  private LineMatching() {}

  static List<Delta> deltas(List<String> before, List<String> after) {
    // A line that only one side has can match nothing. Without those, a rewrite needs no search.
    List<String> oldShared = new ArrayList<>();
    List<String> newShared = new ArrayList<>();
    int[] oldIndex = share(before, new HashSet<>(after), oldShared);
    int[] newIndex = share(after, new HashSet<>(before), newShared);
    List<Delta> unmatched =
        oldShared.equals(newShared) ? new ArrayList<>() : Myers.search(oldShared, newShared);
    unmatched.add(
        new Delta(oldShared.size(), oldShared.size(), newShared.size(), newShared.size()));

    List<Delta> deltas = new ArrayList<>();
    int oldNext = 0;
    int newNext = 0;
    int i = 0;
    int j = 0;
    for (Delta skipped : unmatched) {
      for (; i < skipped.oldFrom(); i++, j++) {
        addUnlessEmpty(deltas, oldNext, oldIndex[i], newNext, newIndex[j]);
        oldNext = oldIndex[i] + 1;
        newNext = newIndex[j] + 1;
      }
      i = skipped.oldTo();
      j = skipped.newTo();
    }
    addUnlessEmpty(deltas, oldNext, before.size(), newNext, after.size());
    return deltas;
  }

  /** Collects the lines that the other side has too, and gives the index of each. */
  private static int[] share(List<String> lines, Set<String> other, List<String> shared) {
    int[] indexes = new int[lines.size()];
    for (int i = 0; i < lines.size(); i++) {
      if (other.contains(lines.get(i))) {
        indexes[shared.size()] = i;
        shared.add(lines.get(i));
      }
    }
    return indexes;
  }

  private static void addUnlessEmpty(
      List<Delta> deltas, int oldFrom, int oldTo, int newFrom, int newTo) {
    if (oldFrom < oldTo || newFrom < newTo) {
      deltas.add(new Delta(oldFrom, oldTo, newFrom, newTo));
    }
  }

  /** Its own class, so that the library loads only when a change needs it. */
  private static final class Myers implements DiffAlgorithmListener {
    private static final class TooDifferent extends RuntimeException {}

    static List<Delta> search(List<String> before, List<String> after) {
      List<Delta> deltas = new ArrayList<>();
      try {
        for (var change : new MyersDiff<String>().computeDiff(before, after, new Myers())) {
          deltas.add(
              new Delta(
                  change.startOriginal,
                  change.endOriginal,
                  change.startRevised,
                  change.endRevised));
        }
        deltas.sort(Comparator.comparingInt(Delta::oldFrom).thenComparingInt(Delta::newFrom));
      } catch (TooDifferent e) {
        deltas.add(new Delta(0, before.size(), 0, after.size()));
      }
      return deltas;
    }

    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int differences, int most) {
      if (differences > MAX_DIFFERENCES) {
        throw new TooDifferent();
      }
    }

    @Override
    public void diffEnd() {}
  }
}
