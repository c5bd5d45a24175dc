package dev.toolhost.runtime.file;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Lists a path that may not be a folder. The JDK opens it first, and so waits on a named pipe. */
public final class FolderEntries {
  private FolderEntries() {}

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  public static DirectoryStream<Path> open(Path path) throws IOException {
    if (!Files.readAttributes(path, BasicFileAttributes.class).isDirectory()) {
      throw new NotDirectoryException(path.toString());
    }
    return Files.newDirectoryStream(path);
  }
}
