package dev.toolhost.mcp.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns bytes into a message. */
final class MessageDecoder {
  private static final int EXCERPT_BYTES = 16_384;
  private static final int MAX_BATCH = 10_000;

  private MessageDecoder() {}

  static Message decode(byte[] bytes, int offset, int length) {
    JsonNode json;
    try {
      json =
          length < LongStrings.LONG
              ? Json.parse(bytes, offset, length)
              : LongStrings.parse(bytes, offset, length);
    } catch (IOException | OutOfMemoryError e) {
      EnvelopeScanner envelope = new EnvelopeScanner();
      envelope.scan(bytes, offset, length);
      return envelope.invalid(describe(e), excerpt(bytes, offset, length));
    }
    if (json.isMissingNode()) {
      return new Message.Invalid(
          null, false, new RpcError(RpcError.PARSE_ERROR, "The message is empty."), "");
    }
    if (!json.isArray() || json.isEmpty()) {
      return classify(json);
    }
    if (json.size() > MAX_BATCH) {
      String reason = "A batch may hold at most " + MAX_BATCH + " messages.";
      return new Message.Invalid(null, false, new RpcError(RpcError.INVALID_REQUEST, reason), "");
    }
    List<Message> messages = new ArrayList<>();
    for (JsonNode item : json) {
      messages.add(classify(item));
    }
    return new Message.Batch(messages);
  }

  static RpcError describe(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return new RpcError(RpcError.INVALID_REQUEST, "The message does not fit in memory.");
    }
    if (failure instanceof StreamConstraintsException) {
      return new RpcError(
          RpcError.INVALID_REQUEST,
          "The message is nested more than "
              + Json.MAX_DEPTH
              + " levels deep, or holds an overlong number or key.");
    }
    return new RpcError(RpcError.PARSE_ERROR, "The message is not valid JSON.");
  }

  private static String excerpt(byte[] bytes, int offset, int length) {
    return new String(bytes, offset, Math.min(length, EXCERPT_BYTES), UTF_8);
  }

  private static Message classify(JsonNode json) {
    JsonNode written = json.path("id");
    JsonNode id = written.isTextual() || written.isNumber() ? written : null;
    if (json.has("method")) {
      return call(json, id);
    }
    if (json.hasNonNull("error") && (json.has("id") || json.has("jsonrpc"))) {
      return new Message.ErrorResponse(id, RpcError.fromJson(json.path("error")));
    }
    if (id != null && json.has("result")) {
      return new Message.Response(id, json.path("result"));
    }
    return invalid(json, id, "A message needs a method, or an id with a result or an error.");
  }

  private static Message call(JsonNode json, @Nullable JsonNode id) {
    JsonNode params = json.path("params");
    if (!json.path("jsonrpc").asText().equals("2.0") || !json.path("method").isTextual()) {
      return invalid(
          json, id, "A request needs \"jsonrpc\": \"2.0\" and a method that is a string.");
    }
    if (json.hasNonNull("params") && !params.isObject()) {
      return invalid(json, id, "A request's params must be an object.");
    }
    String method = json.path("method").asText();
    ObjectNode fields = params instanceof ObjectNode object ? object : Json.object();
    if (id != null) {
      return new Message.Request(id, method, fields);
    }
    return json.has("id")
        ? invalid(json, null, "A request's id must be a string or a number.")
        : new Message.Notification(method, fields);
  }

  private static Message invalid(JsonNode json, @Nullable JsonNode id, String reason) {
    byte[] bytes = Json.bytes(json);
    boolean isReply = !json.has("method") && (json.has("result") || json.has("error"));
    return new Message.Invalid(
        id,
        isReply,
        new RpcError(RpcError.INVALID_REQUEST, reason),
        excerpt(bytes, 0, bytes.length));
  }
}
