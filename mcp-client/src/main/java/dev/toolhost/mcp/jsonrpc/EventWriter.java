package dev.toolhost.mcp.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes messages as server-sent events. Safe for many threads. */
public final class EventWriter {
  public static final String MEDIA_TYPE = "text/event-stream";

  private final OutputStream out;

  public EventWriter(OutputStream out) {
    this.out = new BufferedOutputStream(out);
  }

  public void write(Message message) throws IOException {
    send("event: message\ndata: ", message.toBytes());
  }

  /** Writes a comment, which keeps a stream open and fails once the client has gone. */
  public void keepAlive() throws IOException {
    send(":", new byte[0]);
  }

  private synchronized void send(String head, byte[] data) throws IOException {
    out.write(head.getBytes(UTF_8));
    out.write(data);
    out.write('\n');
    out.write('\n');
    out.flush();
  }
}
