package dev.toolhost.mcp.jsonrpc;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects one message from pieces. Past the limit it keeps only what identifies the message. */
final class MessageBuffer {
  private static final int CHUNK = 16_384;

  private final int limit;
  // Chunks, not one growing array, so that a message past the limit never costs twice the limit.
  private final List<byte[]> chunks = new ArrayList<>();
  private int size;
  private @Nullable EnvelopeScanner overflow;

  MessageBuffer(int limit) {
    this.limit = limit;
  }

  boolean isEmpty() {
    return size == 0 && overflow == null;
  }

  boolean isOverLimit() {
    return overflow != null;
  }

  void append(byte[] bytes, int offset, int length) {
    if (overflow == null && length > limit - size) {
      overflow = scanAndDrop();
    }
    if (overflow != null) {
      overflow.scan(bytes, offset, length);
      return;
    }
    for (int done = 0; done < length; ) {
      if (size == chunks.size() * CHUNK) {
        chunks.add(new byte[CHUNK]);
      }
      int count = Math.min(length - done, CHUNK - size % CHUNK);
      System.arraycopy(bytes, offset + done, chunks.get(size / CHUNK), size % CHUNK, count);
      done += count;
      size += count;
    }
  }

  /** Decodes what was collected, and starts afresh. */
  Message take() {
    EnvelopeScanner envelope = overflow;
    if (envelope != null) {
      overflow = null;
      String most = limit >= 1 << 20 ? (limit >> 20) + " MiB" : limit + " bytes";
      return envelope.invalid(
          new RpcError(
              RpcError.INVALID_REQUEST, "The message is larger than the limit of " + most + "."),
          "");
    }
    byte[] whole;
    try {
      whole = new byte[size];
    } catch (OutOfMemoryError e) {
      return scanAndDrop().invalid(MessageDecoder.describe(e), "");
    }
    for (int i = 0; i < chunks.size(); i++) {
      System.arraycopy(chunks.get(i), 0, whole, i * CHUNK, filled(i));
    }
    chunks.clear();
    size = 0;
    return Message.decode(whole, 0, whole.length);
  }

  private EnvelopeScanner scanAndDrop() {
    EnvelopeScanner envelope = new EnvelopeScanner();
    for (int i = 0; i < chunks.size(); i++) {
      envelope.scan(chunks.get(i), 0, filled(i));
    }
    chunks.clear();
    size = 0;
    return envelope;
  }

  private int filled(int chunk) {
    return Math.min(CHUNK, size - chunk * CHUNK);
  }
}
