package dev.toolhost.mcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.mcp.jsonrpc.LineWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a child's standard input without ever blocking the sender, since a write to a full pipe
 * cannot be interrupted. A message that surely fits in the pipe is written on the sender's thread.
 */
final class ChildInput {
  /** The least that a pipe holds on any platform. */
  private static final int PIPE_BYTES = 4096;

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  private record Line(byte[] bytes, @Nullable JsonNode requestId) {}

  private final OutputStream stream;
  private final LineWriter writer;
  private final Executor threads;
  private final Deque<Line> queue = new ArrayDeque<>();
  private final Consumer<JsonNode> undelivered;
  private boolean writing;
  private boolean closed;
  private long sent;
  private long knownRead;
  private @Nullable JsonNode markId;
  private long markEnd;

  ChildInput(OutputStream stream, Executor threads, Consumer<JsonNode> undelivered) {
    this.undelivered = undelivered;
    this.stream = stream;
    this.writer = new LineWriter(stream);
    this.threads = threads;
  }

  void send(byte[] bytes, @Nullable JsonNode requestId) {
    Line line = new Line(bytes, requestId);
    boolean fits;
    synchronized (this) {
      sent += bytes.length + 1;
      if (requestId != null) {
        markId = requestId;
        markEnd = sent;
      }
      if (writing) {
        queue.add(line);
        return;
      }
      writing = true;
      fits = sent - knownRead <= PIPE_BYTES;
      if (!fits) {
        queue.add(line);
      }
    }
    if (fits) {
      write(line);
    }
    if (!fits || hasMore()) {
      threads.execute(this::drain);
    }
  }

  /** An answer proves that the child has read everything up to the end of that request. */
  synchronized void answered(JsonNode id) {
    if (id.equals(markId)) {
      knownRead = markEnd;
    }
  }

  /** Closes the stream once everything sent so far is written. */
  synchronized void close() {
    closed = true;
    if (!writing) {
      closeStream();
    }
  }

  private void drain() {
    do {
      write(next());
    } while (hasMore());
  }

  private synchronized Line next() {
    return queue.remove();
  }

  private synchronized boolean hasMore() {
    writing = !queue.isEmpty();
    if (!writing && closed) {
      closeStream();
    }
    return writing;
  }

  private void write(Line line) {
    try {
      writer.write(line.bytes());
    } catch (IOException childGone) {
      if (line.requestId() != null) {
        undelivered.accept(line.requestId());
      }
    }
  }

  private void closeStream() {
    try {
      stream.close();
    } catch (IOException childGone) {
      // Closing only tells the child to leave.
    }
  }
}
