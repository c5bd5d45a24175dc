package dev.toolhost.mcp.jsonrpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON-RPC message. Bad input is read as {@link Invalid}, so it never ends a connection. */
public sealed interface Message {
  /** The largest message that is read: 96 MiB. */
  int MAX_BYTES = 96 << 20;

  JsonNode toJson();

  /** On one line, in UTF-8. */
  default byte[] toBytes() {
    return Json.bytes(toJson());
  }

  /** Reads UTF-8 that should hold one message or one batch. */
  static Message decode(byte[] bytes, int offset, int length) {
    return MessageDecoder.decode(bytes, offset, length);
  }

  /** Reads a whole stream, such as an HTTP body, in bounded memory. */
  static Message read(InputStream in) throws IOException {
    MessageBuffer buffer = new MessageBuffer(MAX_BYTES);
    byte[] piece = new byte[8192];
    for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
      buffer.append(piece, 0, count);
      if (buffer.isOverLimit()) {
        break;
      }
    }
    return buffer.take();
  }

  /** Expects an answer. Absent parameters are an empty object. */
  record Request(JsonNode id, String method, ObjectNode params) implements Message {
    @Override
    public ObjectNode toJson() {
      return envelope(id).put("method", method).set("params", params);
    }
  }

  /** Expects no answer. Absent parameters are an empty object. */
  record Notification(String method, ObjectNode params) implements Message {
    @Override
    public ObjectNode toJson() {
      ObjectNode json = envelope(null).put("method", method);
      return params.isEmpty() ? json : json.set("params", params);
    }
  }

  /** A request's result. */
  record Response(JsonNode id, JsonNode result) implements Message {
    @Override
    public ObjectNode toJson() {
      return envelope(id).set("result", result);
    }
  }

  /** A request's failure. It has no id where the request's could not be read. */
  record ErrorResponse(@Nullable JsonNode id, RpcError error) implements Message {
    @Override
    public ObjectNode toJson() {
      return envelope(id == null ? JsonNodeFactory.instance.nullNode() : id)
          .set("error", error.toJson());
    }
  }

  /** Several messages in one array, which only revision 2025-03-26 sends. */
  record Batch(List<Message> messages) implements Message {
    @Override
    public ArrayNode toJson() {
      ArrayNode json = Json.array();
      for (Message message : messages) {
        json.add(message.toJson());
      }
      return json;
    }
  }

  /**
   * Input that is malformed or past a limit. Its JSON is the error response that it deserves.
   *
   * @param id found even in a message too large or deep to parse
   * @param isReply it has a result or an error, so it must not be answered
   * @param excerpt how the input began, for a log; not redacted
   */
  record Invalid(@Nullable JsonNode id, boolean isReply, RpcError error, String excerpt)
      implements Message {
    @Override
    public ObjectNode toJson() {
      return new ErrorResponse(id, error).toJson();
    }
  }

  private static ObjectNode envelope(@Nullable JsonNode id) {
    ObjectNode json = Json.object().put("jsonrpc", "2.0");
    return id == null ? json : json.set("id", id);
  }
}
