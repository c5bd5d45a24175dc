package dev.toolhost.tools.search.walk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Folder listings that later walks can use again. Java needs a system call to learn each entry's
 * type, whereas one call shows that a folder is the same and has the same entries.
 */
final class Listings {
  /** Those whose folders get a new change time whenever an entry comes, goes or is renamed. */
  private static final Set<String> DEPENDABLE = Set.of("ext4", "xfs", "btrfs", "tmpfs");

  /** {@code stamp} has the folder's device, inode and change time, which no program can set. */
  private record Kept(Map<String, Object> stamp, List<Child> children) {}

  private final Map<Path, Kept> kept = new ConcurrentHashMap<>();
  private final Map<Object, Boolean> dependableDevices = new ConcurrentHashMap<>();
  private final Duration settling;
  private final AtomicInteger room;

  /**
   * @param settling longer than a file system's clock tick, within which two changes look like one
   * @param room how many entries may ever be kept
   */
  Listings(Duration settling, int room) {
    this.settling = settling;
    this.room = new AtomicInteger(room);
  }

  /** As {@link Child#list}. */
  List<Child> list(Path folder, int limit) throws IOException {
    Kept known = kept.get(folder);
    if (known == null && room.get() <= 0) {
      return Child.list(folder, limit);
    }
    long settledBefore = System.currentTimeMillis() - settling.toMillis();
    Map<String, Object> stamp = stamp(folder);
    if (known != null && known.stamp().equals(stamp)) {
      return known.children();
    }
    List<Child> children = Child.list(folder, limit);
    if (Objects.requireNonNull((FileTime) stamp.get("ctime")).toMillis() < settledBefore
        && isDependable(folder, Objects.requireNonNull(stamp.get("dev")))
        && children.stream().noneMatch(child -> child.kind() == Entry.Kind.UNREADABLE)
        && stamp.equals(stamp(folder))
        && room.addAndGet(-1 - children.size()) >= 0) {
      kept.put(folder, new Kept(stamp, children.stream().map(Child::withoutSize).toList()));
    }
    return children;
  }

  private static Map<String, Object> stamp(Path folder) throws IOException {
    return Files.readAttributes(folder, "unix:dev,ino,ctime");
  }

  private boolean isDependable(Path folder, Object device) {
    return dependableDevices.computeIfAbsent(
        device,
        unseen -> {
          try {
            return DEPENDABLE.contains(Files.getFileStore(folder).type());
          } catch (IOException mountNotFound) {
            return false;
          }
        });
  }
}
