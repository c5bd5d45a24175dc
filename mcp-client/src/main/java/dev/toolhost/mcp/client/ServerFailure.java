package dev.toolhost.mcp.client;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.transport.Fault;

/** A server could not be reached, or could not answer. */
final class ServerFailure extends ToolException {
  private final Fault fault;

  private ServerFailure(String message, Fault fault) {
    super(ErrorKind.UNAVAILABLE, message);
    this.fault = fault;
  }

  static ServerFailure of(String server, Fault fault, ServerLog log) {
    String clause = log.redact(fault.clause());
    String message = "Server \"" + server + "\" " + clause + (clause.endsWith(".") ? "" : ".");
    String tail = log.tail();
    if (fault instanceof Fault.Unauthorized) {
      message += " Run: toolhost mcp login " + server;
    } else if (!tail.isEmpty()) {
      String gap = tail.contains("\n") ? "\n" : " ";
      message += " Its last output:" + gap + tail + "\nMore: toolhost mcp logs " + server;
    }
    return new ServerFailure(message, fault);
  }

  Fault fault() {
    return fault;
  }
}
