package dev.toolhost.mcp.jsonrpc;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one message a line. Safe for many threads: lines never interleave. */
public final class LineWriter {
  private final OutputStream out;

  public LineWriter(OutputStream out) {
    this.out = new BufferedOutputStream(out, 16_384);
  }

  public void write(Message message) throws IOException {
    write(message.toBytes());
  }

  /** Writes the result of {@link Message#toBytes}. */
  public synchronized void write(byte[] message) throws IOException {
    out.write(message);
    out.write('\n');
    out.flush();
  }
}
