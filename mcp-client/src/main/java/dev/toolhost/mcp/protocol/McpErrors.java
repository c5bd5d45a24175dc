package dev.toolhost.mcp.protocol;

import dev.toolhost.mcp.jsonrpc.RpcError;

/** The error codes that MCP adds to those of {@link RpcError}. */
public final class McpErrors {
  /** Legacy only; the modern revision uses {@link RpcError#INVALID_PARAMS}. */
  public static final int RESOURCE_NOT_FOUND = -32002;

  public static final int HEADER_MISMATCH = -32020;
  public static final int MISSING_CLIENT_CAPABILITY = -32021;
  public static final int UNSUPPORTED_VERSION = -32022;

  /** Revision 2025-11-25 only: the user must visit a page before the request can run. */
  public static final int URL_ELICITATION_REQUIRED = -32042;

  private McpErrors() {}

  /** Whether only a modern server sends this error. */
  public static boolean isModern(RpcError error) {
    return error.code() <= HEADER_MISMATCH && error.code() >= UNSUPPORTED_VERSION;
  }
}
