package dev.toolhost.runtime.permission;

import dev.toolhost.runtime.file.FolderEntries;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Lists folders for one script, up to a total that bounds the time that judging it takes. */
final class Listings {
  /** For one pattern or one folder tree. */
  static final int MAX_PER_WORD = 20_000;

  private static final int MAX_PER_SCRIPT = 100_000;

  private int left = MAX_PER_SCRIPT;

  /** What toolhost cannot list, the shell cannot either. */
  List<Path> of(Path folder) {
    List<Path> entries = new ArrayList<>();
    if (--left < 0) {
      return entries;
    }
    try (DirectoryStream<Path> stream = FolderEntries.open(folder)) {
      for (Iterator<Path> rest = stream.iterator(); rest.hasNext() && --left >= 0; ) {
        entries.add(rest.next());
      }
      return entries;
    } catch (IOException | DirectoryIteratorException e) {
      return entries;
    }
  }

  /** Whether listings have begun to be cut short. */
  boolean areSpent() {
    return left < 0;
  }
}
