package dev.toolhost.app.serve;

import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.runtime.call.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Where a transport puts a message. It writes nothing of one that it cannot encode. */
interface Outlet {
  void write(Message message) throws IOException;

  /** An answer too large to encode becomes an error, so that its client stops waiting. */
  static void answer(Message answer, Outlet outlet) throws IOException {
    try {
      outlet.write(answer);
    } catch (OutOfMemoryError | UncheckedIOException unwritable) {
      outlet.write(
          new Message.ErrorResponse(
              answer instanceof Message.Response lost ? lost.id() : null,
              Refusals.error(Failures.explain("Writing the answer", unwritable))));
    }
  }
}
