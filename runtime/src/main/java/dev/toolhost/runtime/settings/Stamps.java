package dev.toolhost.runtime.settings;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Notices, from file attributes alone, that something read during a load has changed since. */
final class Stamps {
  private final Map<Path, BasicFileAttributes> present = new HashMap<>();

  /** By folder, so that one look at a missing folder answers for all that would be in it. */
  private final Map<File, List<File>> absent = new HashMap<>();

  /** Call it before reading the path. Gives null for one that is not there. */
  @Nullable BasicFileAttributes watch(Path path) {
    File file = path.toFile();
    // java.io.File reports a missing file without the cost of an exception.
    BasicFileAttributes attributes = file.exists() ? attributes(path) : null;
    if (attributes != null) {
      present.putIfAbsent(path, attributes);
      return attributes;
    }
    absent.putIfAbsent(file.getParentFile(), new ArrayList<>());
    Objects.requireNonNull(absent.get(file.getParentFile())).add(file);
    return null;
  }

  /** Watches the path, and says whether it is a file with something in it. */
  boolean hasContent(Path path) {
    BasicFileAttributes attributes = watch(path);
    return attributes != null && attributes.isRegularFile() && attributes.size() > 0;
  }

  boolean changed() {
    for (Map.Entry<Path, BasicFileAttributes> entry : present.entrySet()) {
      BasicFileAttributes before = entry.getValue();
      BasicFileAttributes now = attributes(entry.getKey());
      if (now == null
          || now.size() != before.size()
          || !now.lastModifiedTime().equals(before.lastModifiedTime())
          || !Objects.equals(now.fileKey(), before.fileKey())) {
        return true;
      }
    }
    for (Map.Entry<File, List<File>> folder : absent.entrySet()) {
      if ((folder.getValue().size() == 1 || folder.getKey().exists())
          && anyExists(folder.getValue())) {
        return true;
      }
    }
    return false;
  }

  private static boolean anyExists(List<File> files) {
    for (File file : files) {
      if (file.exists()) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable BasicFileAttributes attributes(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (IOException gone) {
      return null;
    }
  }
}
