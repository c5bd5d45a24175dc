package fixture;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller.Question;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import java.util.Base64;

/** The pieces that the fixture's tools and prompts are made of. */
final class Fixture {
  static final Question ROOTS = new Question("roots/list", Json.object());

  private static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

  private Fixture() {}

  /** Reads JSON that is written with single quotes. */
  static ObjectNode json(String text) {
    try {
      return (ObjectNode) Json.parse(text.replace('\'', '"'));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  static Content image() {
    return Content.image(Base64.getDecoder().decode(PIXEL), "image/png");
  }

  static Content resource(String uri, String text) {
    ObjectNode part = Json.object().put("uri", uri).put("mimeType", "text/plain").put("text", text);
    return new Content(Json.object().put("type", "resource").set("resource", part));
  }

  static Question form(String message, JsonNode fields) {
    ObjectNode params = Json.object().put("message", message);
    params.putObject("requestedSchema").put("type", "object").set("properties", fields);
    return new Question("elicitation/create", params);
  }

  static Question field(String name, String type) {
    return form("Give the " + name + ".", Json.object().set(name, Json.object().put("type", type)));
  }

  static Question sampling(String prompt) {
    ObjectNode params = Json.object().put("maxTokens", 100);
    params
        .putArray("messages")
        .addObject()
        .put("role", "user")
        .set("content", Content.text(prompt).json());
    return new Question("sampling/createMessage", params);
  }
}
