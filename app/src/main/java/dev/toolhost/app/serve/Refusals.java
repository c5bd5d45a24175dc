package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.Revision;

/** The JSON-RPC errors that this server gives. */
final class Refusals {
  private Refusals() {}

  static RpcException invalid(String message) {
    return of(RpcError.INVALID_PARAMS, message);
  }

  static RpcException of(int code, String message) {
    return new RpcException(new RpcError(code, message));
  }

  static RpcException unknownMethod(String method, Terms terms) {
    return of(
        RpcError.METHOD_NOT_FOUND,
        "toolhost has no method " + method + " in revision " + terms.revision().id() + ".");
  }

  static RpcException unsupportedVersion(String requested) {
    ObjectNode data = Json.object().put("requested", requested).set("supported", Revision.ids());
    return new RpcException(
        new RpcError(
            McpErrors.UNSUPPORTED_VERSION,
            "Unsupported protocol version. Use "
                + Revision.LATEST.id()
                + ", or an older one through initialize.",
            data));
  }

  static RpcError error(ToolException failure) {
    return failure instanceof RpcException refusal
        ? refusal.error()
        : error(failure.kind(), failure.getMessage());
  }

  static RpcError error(ErrorKind kind, String message) {
    boolean isMistake = kind.exitCode() == ErrorKind.INVALID_INPUT.exitCode();
    return new RpcError(
        isMistake ? RpcError.INVALID_PARAMS : RpcError.INTERNAL_ERROR,
        message,
        Json.object().put("kind", kind.key()));
  }

  /** The text that a request must have under this key. */
  static String requireText(JsonNode holder, String key) throws RpcException {
    if (!holder.path(key).isTextual()) {
      throw invalid("\"" + key + "\" must be given, as a string.");
    }
    return holder.path(key).asText();
  }

  /** The object that a request may have under this key. */
  static ObjectNode optionalObject(JsonNode holder, String key) throws RpcException {
    if (holder.path(key) instanceof ObjectNode object) {
      return object;
    }
    if (holder.hasNonNull(key)) {
      throw invalid("\"" + key + "\" must be an object.");
    }
    return Json.object();
  }
}
