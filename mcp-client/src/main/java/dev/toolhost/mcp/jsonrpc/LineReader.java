package dev.toolhost.mcp.jsonrpc;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads one message a line, as the stdio transport frames them. For one thread. */
public final class LineReader {
  private final InputStream in;
  private final int limit;
  private final MessageBuffer partial;
  private final byte[] buffer = new byte[65_536];
  private int position;
  private int end;

  public LineReader(InputStream in) {
    this(in, Message.MAX_BYTES);
  }

  LineReader(InputStream in, int limit) {
    this.in = in;
    this.limit = limit;
    this.partial = new MessageBuffer(limit);
  }

  /** The next line that is not blank, or null at the end of the stream. */
  public @Nullable Message next() throws IOException {
    while (true) {
      if (position == end && !fill()) {
        return partial.isEmpty() ? null : partial.take();
      }
      int start = position;
      int stop = start;
      while (stop < end && buffer[stop] != '\n') {
        stop++;
      }
      boolean complete = stop < end;
      position = complete ? stop + 1 : end;
      if (partial.isEmpty() && isBlank(start, stop)) {
        continue;
      }
      if (complete && partial.isEmpty() && stop - start <= limit) {
        return Message.decode(buffer, start, stop - start);
      }
      partial.append(buffer, start, stop - start);
      if (complete) {
        return partial.take();
      }
    }
  }

  private boolean fill() throws IOException {
    position = 0;
    end = Math.max(0, in.read(buffer));
    return end > 0;
  }

  private boolean isBlank(int start, int stop) {
    for (int i = start; i < stop; i++) {
      if (buffer[i] != ' ' && buffer[i] != '\r' && buffer[i] != '\t') {
        return false;
      }
    }
    return true;
  }
}
