package dev.toolhost.tools.search.walk;

import dev.toolhost.api.glob.PathGlob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of one folder that the user's globs ask for. */
record Selection(List<PathGlob> wanted, List<PathGlob> unwanted, List<PathGlob> types) {
  boolean takesFile(String name) {
    return anyMatches(wanted, name)
        && !anyMatches(unwanted, name)
        && (types.isEmpty() || anyMatches(types, name));
  }

  /** Null if nothing below that folder is wanted. */
  @Nullable Selection enter(String folder) {
    List<PathGlob> inside = enterAll(wanted, folder);
    return inside.isEmpty() || anyMatches(unwanted, folder)
        ? null
        : new Selection(inside, enterAll(unwanted, folder), types);
  }

  private static boolean anyMatches(List<PathGlob> patterns, String name) {
    for (int i = 0; i < patterns.size(); i++) {
      if (patterns.get(i).matches(name)) {
        return true;
      }
    }
    return false;
  }

  static List<PathGlob> enterAll(List<PathGlob> patterns, String folder) {
    List<PathGlob> inside = new ArrayList<>(patterns.size());
    for (PathGlob pattern : patterns) {
      PathGlob advanced = pattern.enter(folder);
      if (advanced != null) {
        inside.add(advanced);
      }
    }
    return inside;
  }
}
