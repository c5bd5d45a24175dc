package dev.toolhost.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Shows, in one system call, that a folder has the entries that it had before. */
public final class FolderStamps {
  /** Those whose folders get a new change time whenever an entry comes, goes or is renamed. */
  private static final Set<String> DEPENDABLE =
      Set.of("ext4", "xfs", "btrfs", "zfs", "tmpfs", "overlay");

  private final Map<Object, Boolean> dependableDevices = new ConcurrentHashMap<>();
  private final Duration settling;

  public FolderStamps() {
    this(Duration.ofSeconds(2));
  }

  /**
   * @param settling longer than a file system's clock tick, within which two changes look like one
   */
  public FolderStamps(Duration settling) {
    this.settling = settling;
  }

  /**
   * Equal stamps mean equal entries. Empty where that cannot be promised. Take it before listing.
   *
   * @throws NotDirectoryException for any other kind of file
   */
  public Optional<Object> of(Path folder) throws IOException {
    long settledBefore = System.currentTimeMillis() - settling.toMillis();
    // Not the modification time, which tar and rsync set back.
    Map<String, Object> stamp = Files.readAttributes(folder, "unix:dev,ino,ctime,isDirectory");
    if (!Boolean.TRUE.equals(stamp.get("isDirectory"))) {
      throw new NotDirectoryException(folder.toString());
    }
    Object device = Objects.requireNonNull(stamp.get("dev"));
    FileTime changed = (FileTime) Objects.requireNonNull(stamp.get("ctime"));
    return changed.toMillis() < settledBefore
            && dependableDevices.computeIfAbsent(device, unseen -> isDependable(folder))
        ? Optional.of(List.of(device, Objects.requireNonNull(stamp.get("ino")), changed))
        : Optional.empty();
  }

  private static boolean isDependable(Path folder) {
    try {
      return DEPENDABLE.contains(Files.getFileStore(folder).type());
    } catch (IOException mountNotFound) {
      return false;
    }
  }
}
