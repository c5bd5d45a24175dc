package dev.toolhost.tools.search.walk;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A name in a folder. Its size is -1 where it is not known. */
record Child(Path path, String name, Entry.Kind kind, long size) {

  /** The rest of a walk waits for a folder this large, so several threads look at its entries. */
  private static final int SHARED_FROM = 4096;

  /** A folder has more children than a search takes. */
  static final class TooMany extends IOException {
    private static final long serialVersionUID = 1;
  }

  /** A folder's children, sorted by name. Links are not followed. */
  static List<Child> list(Path folder, int limit) throws IOException {
    try (DirectoryStream<Path> open = Files.newDirectoryStream(folder)) {
      List<Path> paths = new ArrayList<>();
      for (Path path : open) {
        if (paths.size() == limit) {
          throw new TooMany();
        }
        paths.add(path);
      }
      Child[] children = new Child[paths.size()];
      if (children.length < SHARED_FROM) {
        Arrays.setAll(children, i -> describe(paths.get(i), open));
      } else {
        // By whole path, since the threads would contend for the open folder's lock.
        Arrays.parallelSetAll(children, i -> describe(paths.get(i), null));
      }
      Arrays.sort(children, (one, other) -> one.name.compareTo(other.name));
      return Arrays.asList(children);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
  }

  private static Child describe(Path path, @Nullable DirectoryStream<Path> folder) {
    Path name = path.getFileName();
    try {
      // Asking the open folder spares the system from resolving the whole path again.
      BasicFileAttributes attributes =
          folder instanceof SecureDirectoryStream<Path> open
              ? open.getFileAttributeView(
                      name, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                  .readAttributes()
              : Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return new Child(path, name.toString(), kind(attributes), attributes.size());
    } catch (IOException e) {
      return new Child(path, name.toString(), Entry.Kind.UNREADABLE, -1);
    }
  }

  Child withoutSize() {
    return new Child(path, name, kind, -1);
  }

  static Entry.Kind kind(BasicFileAttributes attributes) {
    if (attributes.isRegularFile()) {
      return Entry.Kind.FILE;
    }
    if (attributes.isDirectory()) {
      return Entry.Kind.FOLDER;
    }
    return attributes.isSymbolicLink() ? Entry.Kind.LINK : Entry.Kind.SPECIAL;
  }
}
