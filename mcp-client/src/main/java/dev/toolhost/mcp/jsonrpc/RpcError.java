package dev.toolhost.mcp.jsonrpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC error object. */
public record RpcError(int code, String message, @Nullable JsonNode data) {
  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int METHOD_NOT_FOUND = -32601;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL_ERROR = -32603;

  public RpcError(int code, String message) {
    this(code, message, null);
  }

  static RpcError fromJson(JsonNode json) {
    JsonNode message = json.isObject() ? json.path("message") : json;
    return new RpcError(
        json.path("code").asInt(INTERNAL_ERROR), message.asText(), json.get("data"));
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("code", code).put("message", message);
    return data == null ? json : json.set("data", data);
  }
}
