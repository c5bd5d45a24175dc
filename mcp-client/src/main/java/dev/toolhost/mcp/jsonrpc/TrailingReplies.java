package dev.toolhost.mcp.jsonrpc;

import java.util.function.Consumer;

/**
 * Decodes lines, and finds a reply that stray text runs into. A request or notification there is
 * left alone, since that is how a server logs what it was sent.
 */
final class TrailingReplies implements MessageBuffer.Decoder {
  private final Consumer<Message> found;

  TrailingReplies(Consumer<Message> found) {
    this.found = found;
  }

  @Override
  public Message decode(byte[] bytes, int offset, int length) {
    Message whole = Message.decode(bytes, offset, length);
    if (whole instanceof Message.Invalid invalid && !invalid.isReply()) {
      int end = offset + length;
      int start = startOfLastObject(bytes, offset, end);
      // A server's own record may have an id and a result too.
      EnvelopeScanner envelope = new EnvelopeScanner();
      envelope.scan(bytes, start, end - start);
      Message last = envelope.namesJsonRpc() ? Message.decode(bytes, start, end - start) : whole;
      if (last instanceof Message.Response || last instanceof Message.ErrorResponse) {
        found.accept(last);
      }
    }
    return whole;
  }

  /** Reads backwards, because the stray text may hold any quotes and braces. */
  private static int startOfLastObject(byte[] bytes, int offset, int end) {
    int depth = 0;
    boolean inString = false;
    for (int i = end - 1; i > offset; i--) {
      if (bytes[i] == '"') {
        inString ^= !isEscaped(bytes, offset, i);
      } else if (!inString && bytes[i] == '}') {
        depth++;
      } else if (!inString && bytes[i] == '{' && --depth == 0) {
        return i;
      }
    }
    return offset;
  }

  private static boolean isEscaped(byte[] bytes, int offset, int index) {
    int first = index;
    while (first > offset && bytes[first - 1] == '\\') {
      first--;
    }
    return (index - first) % 2 == 1;
  }
}
