package dev.toolhost.tools.text;

import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Optional;

/**
 * An ordinary file. Tools open nothing else, since a pipe or a device could block them for ever.
 *
 * @param path with every link resolved
 */
public record RegularFile(Path path, long size, long modifiedMillis) {
  /** The most that is held in memory to be edited. */
  public static final int MAX_LOADED_BYTES = 64 << 20;

  // The JDK copies through a native buffer as large as each read, and keeps that buffer.
  private static final int CHUNK_BYTES = 256 << 10;

  /** Empty if nothing is there. */
  public static Optional<RegularFile> find(Path realPath) throws ToolException {
    BasicFileAttributes attributes;
    try {
      attributes = Files.readAttributes(realPath, BasicFileAttributes.class);
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    } catch (IOException e) {
      throw ToolException.cannot("open " + realPath, e);
    }
    if (attributes.isDirectory()) {
      throw new ToolException(realPath + " is a folder. Name a file; Glob lists those in it.");
    }
    if (!attributes.isRegularFile()) {
      throw new ToolException(
          realPath + " is a device, pipe or socket, not a regular file. Use Bash for it.");
    }
    return Optional.of(
        new RegularFile(realPath, attributes.size(), attributes.lastModifiedTime().toMillis()));
  }

  public static RegularFile require(Path realPath) throws ToolException {
    Optional<RegularFile> file = find(realPath);
    if (file.isEmpty()) {
      throw notFound(realPath);
    }
    return file.get();
  }

  static ToolException notFound(Path path) {
    return new ToolException("File not found: " + path + " does not exist. Check the path.");
  }

  public boolean fitsInMemory() {
    return size <= MAX_LOADED_BYTES;
  }

  /** An interrupt ends a read from this stream. */
  public InputStream open() throws IOException {
    return Channels.newInputStream(FileChannel.open(path));
  }

  /** The whole content of a file that {@link #fitsInMemory}. */
  public byte[] load() throws IOException {
    try (InputStream in = open()) {
      byte[] content = new byte[(int) size];
      int length = 0;
      while (length < content.length) {
        int read = in.read(content, length, Math.min(CHUNK_BYTES, content.length - length));
        if (read < 0) {
          return Arrays.copyOf(content, length);
        }
        length += read;
      }
      if (in.read() >= 0) {
        throw new IOException("it grew while it was being read");
      }
      return content;
    }
  }
}
