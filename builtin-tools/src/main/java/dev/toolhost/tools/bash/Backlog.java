package dev.toolhost.tools.bash;

import dev.toolhost.api.Output;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task's output that nobody has read yet. It waits in a nameless temporary file, used as a ring,
 * so that memory and disk are both bounded.
 */
final class Backlog implements Sink, AutoCloseable {
  private static final long DEFAULT_CAPACITY = 1L << 30;
  private static final int BUFFER_SIZE = 1 << 16;

  private final Path folder;
  private final long capacity;
  private @Nullable RandomAccessFile file;
  private boolean closed;

  // Positions in the output since the file was last empty.
  private long start;
  private long end;

  private long lost;
  private String lossReason = "";

  Backlog(Map<String, String> environment) {
    this(
        Path.of(
            environment.getOrDefault("TMPDIR", "").isEmpty()
                ? System.getProperty("java.io.tmpdir")
                : environment.get("TMPDIR")),
        DEFAULT_CAPACITY);
  }

  Backlog(Path folder, long capacity) {
    this.folder = folder;
    this.capacity = capacity;
  }

  @Override
  public synchronized void accept(byte[] bytes, int length) {
    int written = 0;
    try {
      while (written < length && !closed) {
        int piece = (int) Math.min(length - written, capacity - end % capacity);
        at(end).write(bytes, written, piece);
        written += piece;
        end += piece;
      }
    } catch (IOException e) {
      lose(
          length - written, "they could not be kept in " + folder + ": " + ToolException.reason(e));
    }
    if (end - start > capacity) {
      lose(end - start - capacity, "only the last " + capacity + " unread bytes are kept");
      start = end - capacity;
    }
  }

  /** Moves everything unread to the output, and says so if any was lost. */
  synchronized void moveTo(Output output) throws IOException {
    if (lost > 0) {
      output.append("[" + lost + " bytes of output are missing: " + lossReason + ".]\n");
      lost = 0;
    }
    byte[] buffer = new byte[(int) Math.min(BUFFER_SIZE, end - start)];
    while (start < end) {
      int piece = (int) Math.min(Math.min(buffer.length, end - start), capacity - start % capacity);
      at(start).readFully(buffer, 0, piece);
      output.append(buffer, 0, piece);
      start += piece;
    }
    release();
  }

  synchronized boolean isEmpty() {
    return start == end && lost == 0;
  }

  @Override
  public synchronized void close() {
    closed = true;
    release();
  }

  private void lose(long bytes, String reason) {
    lost += bytes;
    lossReason = reason;
  }

  private RandomAccessFile at(long position) throws IOException {
    if (file == null) {
      Path name = Files.createTempFile(folder, "toolhost-task-", ".txt");
      try {
        file = new RandomAccessFile(name.toFile(), "rw");
      } finally {
        if (!name.toFile().delete()) {
          name.toFile().deleteOnExit();
        }
      }
    }
    file.seek(position % capacity);
    return file;
  }

  private void release() {
    start = 0;
    end = 0;
    try (RandomAccessFile closing = file) {
      file = null;
    } catch (IOException e) {
      // Nothing in it is wanted any more.
    }
  }
}
