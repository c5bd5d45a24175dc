package dev.toolhost.runtime.sandbox;

import dev.toolhost.api.FolderStamps;
import dev.toolhost.api.RealPath;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Finds what some path rules cover, since a mount needs a path and a rule is a pattern. It
 * remembers each folder, so a later scan costs one look per folder that has not changed.
 */
final class RuleScan {
  private static final int MAX_FOLDERS = 200_000;

  private record Folder(Optional<Object> stamp, List<Path> covered, List<Path> folders) {}

  private final BiPredicate<Path, Path> covers;
  private final int maxFolders;
  private final FolderStamps stamps;
  private Map<Path, Folder> remembered = Map.of();

  RuleScan(BiPredicate<Path, Path> covers) {
    this(covers, MAX_FOLDERS, new FolderStamps());
  }

  RuleScan(BiPredicate<Path, Path> covers, int maxFolders, FolderStamps stamps) {
    this.covers = covers;
    this.maxFolders = maxFolders;
    this.stamps = stamps;
  }

  /**
   * The topmost covered entries at or below the roots. A folder that cannot be looked into counts
   * as covered, since a command could open it up again.
   */
  synchronized List<Path> find(List<Path> roots, Predicate<Path> matters) throws IOException {
    List<Path> found = new ArrayList<>();
    Deque<Path> pending = new ArrayDeque<>();
    for (Path root : roots) {
      Path real = RealPath.of(root);
      (covers.test(root, real) ? found : pending).add(real);
    }
    Set<Path> seen = new HashSet<>();
    Map<Path, Folder> settled = new HashMap<>();
    while (!pending.isEmpty()) {
      Path path = pending.remove();
      if (!matters.test(path) || !seen.add(path)) {
        continue;
      }
      if (seen.size() > maxFolders) {
        throw new IOException(
            "over "
                + maxFolders
                + " folders would have to be searched for what is denied or protected; start the patterns of deny rules lower down, or work in a smaller folder");
      }
      try {
        Folder folder = look(path, settled);
        found.addAll(folder.covered());
        pending.addAll(folder.folders());
      } catch (NoSuchFileException | NotDirectoryException nothingBelow) {
        // A root may be a file, or absent.
      } catch (IOException | DirectoryIteratorException e) {
        found.add(path);
      }
    }
    remembered = settled;
    return found;
  }

  private Folder look(Path path, Map<Path, Folder> settled) throws IOException {
    Optional<Object> stamp = stamps.of(path);
    Folder folder = remembered.get(path);
    if (folder == null || !folder.stamp().equals(stamp)) {
      folder = new Folder(stamp, new ArrayList<>(), new ArrayList<>());
      list(path, folder);
    }
    if (stamp.isPresent()) {
      settled.put(path, folder);
    }
    return folder;
  }

  private void list(Path path, Folder into) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
      for (Path entry : entries) {
        if (covers.test(entry, entry)) {
          into.covered().add(entry);
        } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          into.folders().add(entry);
        }
      }
    }
    // A folder that can be listed but not entered would pass for one without folders.
    if (!Files.isExecutable(path)) {
      throw new AccessDeniedException(path.toString());
    }
  }
}
