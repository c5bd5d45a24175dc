package dev.toolhost.mcp.jsonrpc;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;

/** A failure that is, or should be sent as, a JSON-RPC error. */
public final class RpcException extends ToolException {
  private final RpcError error;

  public RpcException(RpcError error) {
    this(error, error.message());
  }

  /** With a fuller message for people than the one on the wire. */
  public RpcException(RpcError error, String message) {
    super(
        error.code() == RpcError.INVALID_PARAMS ? ErrorKind.INVALID_INPUT : ErrorKind.FAILED,
        message);
    this.error = error;
  }

  public RpcError error() {
    return error;
  }
}
