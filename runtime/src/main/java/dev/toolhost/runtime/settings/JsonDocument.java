package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.util.Objects;

/** Reads JSON that may have comments and trailing commas, and words its errors for people. */
final class JsonDocument {
  private static final String DUPLICATE = "Duplicate field '";

  private JsonDocument() {}

  static JsonParser open(String text) throws IOException {
    return Json.FACTORY
        .createParser(text)
        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
        .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS.mappedFeature())
        .enable(JsonReadFeature.ALLOW_TRAILING_COMMA.mappedFeature());
  }

  static JsonNode parse(String text, String label) throws ToolException {
    try (JsonParser parser = open(text)) {
      try {
        return Json.parse(parser);
      } catch (JsonProcessingException e) {
        JsonLocation at = Objects.requireNonNullElse(e.getLocation(), parser.currentLocation());
        throw Documents.error(label, at.getLineNr(), at.getColumnNr(), plain(e));
      }
    } catch (IOException e) {
      throw Documents.failure("read " + label, e);
    }
  }

  /**
   * Drops the parser's notes on its own configuration, and an unquoted word, which may be a secret.
   */
  private static String plain(JsonProcessingException e) {
    String message = String.valueOf(e.getOriginalMessage());
    if (message.startsWith(DUPLICATE)) {
      return Documents.repeatedKey(message.substring(DUPLICATE.length(), message.length() - 1));
    }
    if (message.startsWith("Unrecognized token")) {
      return "text must be in double quotes.";
    }
    if (message.startsWith("Illegal unquoted character")) {
      return "a string is not closed, or has a line break or tab in it. Write those as \\n and \\t.";
    }
    return message.replaceAll(
            "(?s) \\((start marker|for \\w+ starting) at .*|, from `[^`]*`|: enable `.*", "")
        + ".";
  }
}
