package dev.toolhost.tools.search.walk;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of one folder that the user's globs ask for. */
record Selection(List<PathPattern> wanted, List<PathPattern> unwanted, List<PathPattern> types) {
  boolean takesFile(String name) {
    return anyMatches(wanted, name)
        && !anyMatches(unwanted, name)
        && (types.isEmpty() || anyMatches(types, name));
  }

  /** Null if nothing below that folder is wanted. */
  @Nullable Selection enter(String folder) {
    List<PathPattern> inside = enterAll(wanted, folder);
    return inside.isEmpty() || anyMatches(unwanted, folder)
        ? null
        : new Selection(inside, enterAll(unwanted, folder), types);
  }

  private static boolean anyMatches(List<PathPattern> patterns, String name) {
    for (int i = 0; i < patterns.size(); i++) {
      if (patterns.get(i).matches(name)) {
        return true;
      }
    }
    return false;
  }

  static List<PathPattern> enterAll(List<PathPattern> patterns, String folder) {
    List<PathPattern> inside = new ArrayList<>(patterns.size());
    for (PathPattern pattern : patterns) {
      PathPattern advanced = pattern.floats() ? pattern : pattern.enter(folder);
      if (advanced != null) {
        inside.add(advanced);
      }
    }
    return inside;
  }
}
