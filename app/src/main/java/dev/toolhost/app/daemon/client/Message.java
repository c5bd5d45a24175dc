package dev.toolhost.app.daemon.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a caller and a daemon say to each other.
 *
 * @param id pairs a request with its reply; otherwise 0
 */
public record Message(Kind kind, int id, List<ByteBuffer> parts) {
  /** Builds differ in all but the first three, which let any build find and stop any other. */
  public enum Kind {
    /** Answered with the daemon's build, and its state as JSON. */
    STATUS,
    /** Cancels every call. The connection closes when the daemon is done. */
    STOP,
    /** Lets running calls finish. The connection closes when a successor can start. */
    RETIRE,
    /** A command line on offer. The daemon declines by closing the connection. */
    OFFER,
    /** The daemon will run the command once this is answered, and not otherwise. */
    READY,
    CANCEL,
    EXIT,
    WRITE_OUT,
    WRITE_ERR,
    /** Answered with some bytes, or with no part at the end of the input. */
    READ_IN,
    SIZE,
    CHOOSE,
    READ_LINE,
    /** Withdraws the question with this id. */
    ABANDON,
    REPLY,
    /** The reply to a request that failed, with the system's reason. */
    FAILED
  }

  public static Message of(Kind kind, int id, String... texts) {
    List<ByteBuffer> parts = new ArrayList<>(texts.length);
    for (String text : texts) {
      parts.add(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }
    return new Message(kind, id, parts);
  }

  public byte[] bytes(int index) {
    ByteBuffer part = parts.get(index);
    byte[] bytes = new byte[part.remaining()];
    part.get(part.position(), bytes);
    return bytes;
  }

  public String text(int index) {
    return new String(bytes(index), UTF_8);
  }

  public int number(int index) {
    return Integer.parseInt(text(index));
  }
}
