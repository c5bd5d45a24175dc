package dev.toolhost.mcp.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import org.jspecify.annotations.Nullable;

/**
 * Finds the id of a message that cannot be parsed, in constant memory, so that only its own request
 * fails. The id often comes last, after the oversized part.
 */
final class EnvelopeScanner {
  private static final int MAX_TOKEN = 512;

  private final byte[] token = new byte[MAX_TOKEN];
  private int tokenLength;
  private String key = "";
  private int depth;
  private boolean inString;
  private boolean escaped;
  private boolean ended;
  private boolean isReply;
  private @Nullable JsonNode id;

  void scan(byte[] bytes, int offset, int length) {
    for (int i = offset; i < offset + length && !ended; i++) {
      byte b = bytes[i];
      if (inString) {
        inString = escaped || b != '"';
        escaped = !escaped && b == '\\';
        keep(b);
      } else if (depth == 0 && b != '{') {
        ended = b > ' ';
      } else {
        structure(b);
      }
    }
  }

  Message.Invalid invalid(RpcError error, String excerpt) {
    return new Message.Invalid(id, isReply, error, excerpt);
  }

  private void structure(byte b) {
    switch (b) {
      case '{', '[' -> depth++;
      case '}', ']' -> {
        if (--depth == 0) {
          endValue();
          ended = true;
        }
      }
      case ':' -> endKey();
      case ',' -> {
        if (depth == 1) {
          endValue();
        }
      }
      default -> {
        inString = b == '"';
        keep(b);
      }
    }
  }

  private void keep(byte b) {
    if (depth == 1 && tokenLength < MAX_TOKEN) {
      token[tokenLength++] = b;
    }
  }

  private void endKey() {
    if (depth == 1) {
      key = takeToken();
      isReply |= key.equals("\"result\"") || key.equals("\"error\"");
    }
  }

  private void endValue() {
    String value = takeToken();
    if (key.equals("\"id\"")) {
      try {
        JsonNode parsed = Json.parse(value);
        id = parsed.isTextual() || parsed.isNumber() ? parsed : null;
      } catch (JsonProcessingException notAnId) {
        id = null;
      }
    }
  }

  private String takeToken() {
    String text = new String(token, 0, tokenLength, UTF_8).strip();
    tokenLength = 0;
    return text;
  }
}
