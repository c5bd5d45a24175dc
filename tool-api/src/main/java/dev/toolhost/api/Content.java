package dev.toolhost.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;

/**
 * One block of a result. It is held in MCP's shape, so that unknown types and fields pass through.
 */
public record Content(ObjectNode json) {
  public static Content text(String text) {
    return new Content(Json.object().put("type", "text").put("text", text));
  }

  public static Content image(byte[] data, String mimeType) {
    return new Content(
        Json.object()
            .put("type", "image")
            .put("data", Base64.getEncoder().encodeToString(data))
            .put("mimeType", mimeType));
  }

  /**
   * {@code text}, {@code image}, {@code audio}, {@code resource}, {@code resource_link} or other.
   */
  public String type() {
    return json.path("type").asText();
  }

  public boolean isText() {
    return type().equals("text");
  }

  /** The text of a text block or an embedded text resource; otherwise empty. */
  public String text() {
    return (type().equals("resource") ? json.path("resource") : json).path("text").asText();
  }
}
