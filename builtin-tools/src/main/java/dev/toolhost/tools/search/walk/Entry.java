package dev.toolhost.tools.search.walk;

import java.nio.file.Path;

/**
 * A file that a walk selected.
 *
 * @param folderLabel how its folder is shown: empty, or ending in a slash
 * @param isNamed the user gave its very path
 * @param size a hint, or -1
 */
public record Entry(
    Path path, String folderLabel, String name, Kind kind, boolean isNamed, long size) {
  /** What a name in a folder stands for. */
  public enum Kind {
    FILE,
    FOLDER,
    LINK,
    SPECIAL,
    UNREADABLE
  }

  /** The path as it is shown: relative if it is below the working directory. */
  public String label() {
    return folderLabel.concat(name);
  }
}
