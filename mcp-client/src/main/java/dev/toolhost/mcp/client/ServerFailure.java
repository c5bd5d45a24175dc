package dev.toolhost.mcp.client;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.transport.Fault;

/** A server could not be reached, or could not answer. */
final class ServerFailure extends ToolException {
  private final Fault fault;

  ServerFailure(String message, Fault fault) {
    super(ErrorKind.UNAVAILABLE, message);
    this.fault = fault;
  }

  Fault fault() {
    return fault;
  }
}
