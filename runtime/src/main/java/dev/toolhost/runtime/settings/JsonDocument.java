package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Objects;

/**
 * Builds a tree from JSON that may have comments and trailing commas, without the cost of a mapper.
 */
final class JsonDocument {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private JsonDocument() {}

  static JsonParser open(String text) throws IOException {
    return Json.FACTORY
        .createParser(text)
        .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS.mappedFeature())
        .enable(JsonReadFeature.ALLOW_TRAILING_COMMA.mappedFeature());
  }

  static JsonNode parse(String text, String label) throws ToolException {
    try (JsonParser parser = open(text)) {
      try {
        JsonNode value =
            parser.nextToken() == null ? MissingNode.getInstance() : value(parser, label);
        if (parser.nextToken() != null) {
          throw error(
              label,
              parser.currentTokenLocation(),
              "there is more text after the end of the JSON.");
        }
        return value;
      } catch (JsonProcessingException e) {
        throw error(
            label, Objects.requireNonNullElse(e.getLocation(), parser.currentLocation()), plain(e));
      }
    } catch (IOException e) {
      throw Documents.failure("read " + label, e);
    }
  }

  private static JsonNode value(JsonParser parser, String label) throws IOException, ToolException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      ObjectNode object = Json.object();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        if (object.has(key)) {
          throw error(label, parser.currentTokenLocation(), Documents.repeatedKey(key));
        }
        parser.nextToken();
        object.set(key, value(parser, label));
      }
      return object;
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      ArrayNode array = Json.array();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(value(parser, label));
      }
      return array;
    }
    return scalar(parser);
  }

  private static JsonNode scalar(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      return NODES.textNode(parser.getText());
    }
    if (parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
      try {
        return NODES.numberNode(parser.getDecimalValue());
      } catch (NumberFormatException e) {
        throw new JsonParseException(parser, "this number is out of range");
      }
    }
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      Number number = parser.getNumberValue();
      if (number instanceof BigInteger big) {
        return NODES.numberNode(big);
      }
      return number instanceof Integer small
          ? NODES.numberNode(small)
          : NODES.numberNode(number.longValue());
    }
    return parser.hasToken(JsonToken.VALUE_NULL)
        ? NODES.nullNode()
        : NODES.booleanNode(parser.getBooleanValue());
  }

  /**
   * Drops the parser's notes on its own configuration, and an unquoted word, which may be a secret.
   */
  private static String plain(JsonProcessingException e) {
    String message = String.valueOf(e.getOriginalMessage());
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

  private static ToolException error(String label, JsonLocation at, String problem) {
    return Documents.error(label, at.getLineNr(), at.getColumnNr(), problem);
  }
}
