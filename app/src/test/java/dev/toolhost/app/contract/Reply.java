package dev.toolhost.app.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What every front end tells its caller, in one shape.
 *
 * @param kind the error's, or {@link #OK}
 * @param spill the file's path, or empty
 */
record Reply(String kind, String text, JsonNode structured, String spill) {
  static final String OK = "ok";

  static Reply ofEnvelope(JsonNode envelope) {
    assertThat(envelope.path("ok").asBoolean()).isEqualTo(!envelope.has("error"));
    return new Reply(
        envelope.at("/error/kind").asText(OK),
        text(envelope) + envelope.at("/error/message").asText(),
        envelope.path("structured"),
        envelope.at("/spill/path").asText());
  }

  static Reply ofMcp(JsonNode message) {
    JsonNode result = message.path("result");
    if (message.has("error")) {
      return new Reply(
          message.at("/error/data/kind").asText(),
          message.at("/error/message").asText(),
          result,
          "");
    }
    JsonNode error = result.path("_meta").path("dev.toolhost/error");
    assertThat(result.path("isError").asBoolean()).isEqualTo(error.isObject());
    return new Reply(
        error.path("kind").asText(OK),
        text(result),
        result.path("structuredContent"),
        result.path("_meta").path("dev.toolhost/spill").path("path").asText());
  }

  private static String text(JsonNode result) {
    return String.join("\n", result.path("content").findValuesAsText("text"));
  }

  Reply is(String expectedKind, String... parts) {
    assertThat(kind).as(text).isEqualTo(expectedKind);
    for (String part : parts) {
      assertThat(text).contains(part);
    }
    return this;
  }
}
