package dev.toolhost.runtime.file;

import java.nio.file.Path;

/** Recognises the folder that a sandbox puts where a protected path is absent. */
public final class Placeholder {
  /** Starts the name of each entry in one. */
  public static final String HOLD = ".toolhost-hold-";

  private Placeholder() {}

  public static boolean isAt(Path path) {
    String[] names = path.toFile().list();
    if (names == null) {
      return false;
    }
    for (String name : names) {
      if (!name.startsWith(HOLD)) {
        return false;
      }
    }
    return names.length > 0;
  }
}
