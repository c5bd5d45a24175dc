package dev.toolhost.runtime.permission;

import java.nio.file.Path;
import java.util.List;

/**
 * A file by each of its names.
 *
 * @param link the path as given, made plain
 * @param real the same with every link resolved
 * @param spellings both, once each, as {@link PathPattern#text} gives them
 */
record Target(Path link, Path real, List<String> spellings) {
  static Target of(Path link, Path real) {
    String realText = PathPattern.text(real);
    return new Target(
        link,
        real,
        link.equals(real) ? List.of(realText) : List.of(PathPattern.text(link), realText));
  }

  boolean isLinked() {
    return spellings.size() > 1;
  }

  String describe(boolean write) {
    return (write ? "writing " : "reading ")
        + link
        + (isLinked() ? " (a link to " + real + ")" : "");
  }
}
