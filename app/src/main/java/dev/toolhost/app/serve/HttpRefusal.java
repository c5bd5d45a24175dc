package dev.toolhost.app.serve;

import dev.toolhost.mcp.jsonrpc.RpcError;

/** A request that is turned away before it reaches the dispatcher. */
final class HttpRefusal extends Exception {
  private final int status;
  private final RpcError error;

  HttpRefusal(int status, String message) {
    this(status, new RpcError(RpcError.INVALID_REQUEST, message));
  }

  HttpRefusal(int status, RpcError error) {
    super(error.message());
    this.status = status;
    this.error = error;
  }

  int status() {
    return status;
  }

  RpcError error() {
    return error;
  }
}
