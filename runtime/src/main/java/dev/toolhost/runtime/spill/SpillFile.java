package dev.toolhost.runtime.spill;

import dev.toolhost.api.ToolException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that takes output up to a cap. A failure does not stop the call; it goes in the notice.
 */
final class SpillFile {
  private final long cap;
  private @Nullable Path path;
  private @Nullable OutputStream out;
  private @Nullable String failure;
  private long offered;

  SpillFile(SpillFolder folder, long cap) {
    this.cap = cap;
    try {
      path = folder.newFile("txt");
      out = new FileOutputStream(path.toFile());
    } catch (IOException e) {
      path = null;
      failure = folder.path() + ": " + ToolException.reason(e);
    }
  }

  void write(byte[] bytes, int offset, int length) {
    long room = cap - offered;
    offered += length;
    if (out == null || room <= 0) {
      return;
    }
    try {
      out.write(bytes, offset, (int) Math.min(length, room));
    } catch (IOException e) {
      failure = ToolException.reason(e);
      close();
    }
  }

  void close() {
    try (OutputStream closing = out) {
      out = null;
    } catch (IOException e) {
      failure = ToolException.reason(e);
    }
  }

  /** Null if no file could be made. */
  @Nullable Path path() {
    return path;
  }

  /** Every byte that was given, saved or not. */
  long offered() {
    return offered;
  }

  /** Says where the output is, and whether any of it is missing there. */
  String notice(long chars) {
    String size = "Output too large (" + chars + " characters). ";
    if (path == null) {
      return size + "Saving it failed (" + failure + "), so only this preview remains.";
    }
    if (failure != null) {
      return size + "Saving it failed part-way (" + failure + "); its start is in " + path;
    }
    if (offered > cap) {
      return size + "The file was cut after " + cap + " of " + offered + " bytes: " + path;
    }
    return size + "Read or search all of it in " + path;
  }
}
