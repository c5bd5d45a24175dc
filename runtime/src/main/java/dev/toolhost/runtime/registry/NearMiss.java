package dev.toolhost.runtime.registry;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** Suggests what a mistyped name was meant to be. */
public final class NearMiss {
  private static final int LONGEST_NAME = 200;
  private static final int MOST_SUGGESTIONS = 3;

  private NearMiss() {}

  /** " Did you mean X?", with its leading space, or nothing where no candidate is close. */
  public static String hint(String typed, Collection<String> candidates) {
    String wanted = fold(typed);
    if (wanted.isEmpty() || wanted.length() > LONGEST_NAME) {
      return "";
    }
    int tolerance = wanted.length() <= 4 ? 1 : 2;
    TreeMap<Integer, List<String>> byDistance = new TreeMap<>();
    for (String candidate : candidates) {
      String folded = fold(candidate);
      int distance = distance(wanted, folded);
      if (distance <= tolerance || (wanted.length() > 3 && folded.contains(wanted))) {
        byDistance.computeIfAbsent(distance, unused -> new ArrayList<>()).add(candidate);
      }
    }
    if (byDistance.isEmpty()) {
      return "";
    }
    List<String> closest = byDistance.firstEntry().getValue();
    return " Did you mean "
        + String.join(" or ", closest.subList(0, Math.min(closest.size(), MOST_SUGGESTIONS)))
        + "?";
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  /** Edit distance, where swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
