package dev.toolhost.tools.search.walk;

import dev.toolhost.api.FolderStamps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Folder listings that later walks can use again. Java needs a system call to learn each entry's
 * type, whereas one call shows that a folder is the same and has the same entries.
 */
final class Listings {
  private record Kept(Optional<Object> stamp, List<Child> children) {}

  private final Map<Path, Kept> kept = new ConcurrentHashMap<>();
  private final FolderStamps stamps;
  private final AtomicInteger room;

  /**
   * @param room how many entries may ever be kept
   */
  Listings(FolderStamps stamps, int room) {
    this.stamps = stamps;
    this.room = new AtomicInteger(room);
  }

  /** As {@link Child#list}. */
  List<Child> list(Path folder, int limit) throws IOException {
    Kept known = kept.get(folder);
    if (known == null && room.get() <= 0) {
      return Child.list(folder, limit);
    }
    Optional<Object> stamp = stamps.of(folder);
    if (known != null && known.stamp().equals(stamp)) {
      return known.children();
    }
    List<Child> children = Child.list(folder, limit);
    if (stamp.isPresent()
        && children.stream().noneMatch(child -> child.kind() == Entry.Kind.UNREADABLE)
        && stamp.equals(stamps.of(folder))
        && room.addAndGet(-1 - children.size()) >= 0) {
      kept.put(folder, new Kept(stamp, children.stream().map(Child::withoutSize).toList()));
    }
    return children;
  }
}
