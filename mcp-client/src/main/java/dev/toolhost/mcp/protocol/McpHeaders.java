package dev.toolhost.mcp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.Optional;

/** The HTTP headers of Streamable HTTP, and how values travel in them. */
public final class McpHeaders {
  public static final String PROTOCOL_VERSION = "MCP-Protocol-Version";
  public static final String SESSION_ID = "Mcp-Session-Id";
  public static final String LAST_EVENT_ID = "Last-Event-ID";
  public static final String METHOD = "Mcp-Method";
  public static final String NAME = "Mcp-Name";
  public static final String PARAM_PREFIX = "Mcp-Param-";

  private static final String OPEN = "=?base64?";
  private static final String CLOSE = "?=";

  private McpHeaders() {}

  /** What {@link #NAME} must hold for a request, before encoding; empty if it needs none. */
  public static Optional<String> nameOf(String method, JsonNode params) {
    return switch (method) {
      case "tools/call", "prompts/get" -> Optional.of(params.path("name").asText());
      case "resources/read" -> Optional.of(params.path("uri").asText());
      default -> Optional.empty();
    };
  }

  /** Wraps a value in Base64 unless a header can carry it unchanged. */
  public static String encode(String value) {
    if (isPrintable(value) && value.trim().equals(value) && !isWrapped(value)) {
      return value;
    }
    return OPEN + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + CLOSE;
  }

  /** Undoes {@link #encode}; empty if the header is malformed. */
  public static Optional<String> decode(String header) {
    if (!isWrapped(header)) {
      return isPrintable(header.replace('\t', ' ')) ? Optional.of(header) : Optional.empty();
    }
    int end = header.length() - CLOSE.length();
    if (end < OPEN.length() || (end - OPEN.length()) % 4 != 0) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new String(Base64.getDecoder().decode(header.substring(OPEN.length(), end)), UTF_8));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  /** Whether the text can be a header's name. */
  public static boolean isToken(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 128 || !(Character.isLetterOrDigit(c) || "!#$%&'*+-.^_`|~".indexOf(c) >= 0)) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** Whether the text is all visible ASCII and spaces. */
  public static boolean isPrintable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  private static boolean isWrapped(String value) {
    return value.startsWith(OPEN) && value.endsWith(CLOSE);
  }
}
