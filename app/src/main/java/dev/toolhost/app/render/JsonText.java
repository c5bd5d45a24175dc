package dev.toolhost.app.render;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.util.Optional;

/** Indents and colours JSON. It works on tokens, so every key and digit stays as it was sent. */
final class JsonText {
  private JsonText() {}

  /** Empty unless the text is exactly one object or array. */
  static Optional<String> of(String text, Palette palette) {
    String trimmed = text.strip();
    if (!trimmed.startsWith("{") && !trimmed.startsWith("[")) {
      return Optional.empty();
    }
    try (JsonParser parser = Json.FACTORY.createParser(trimmed)) {
      StringBuilder out = new StringBuilder();
      parser.nextToken();
      value(parser, "\n", palette, out);
      return parser.nextToken() == null ? Optional.of(out.toString()) : Optional.empty();
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  private static void value(JsonParser parser, String margin, Palette palette, StringBuilder out)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (!token.isStructStart()) {
      out.append(
          token == JsonToken.VALUE_STRING
              ? palette.green(quoted(parser))
              : palette.yellow(parser.getText()));
      return;
    }
    out.append(token.asString());
    String inner = margin + "  ";
    boolean empty = true;
    while (!parser.nextToken().isStructEnd()) {
      out.append(empty ? "" : ",").append(inner);
      empty = false;
      if (parser.currentToken() == JsonToken.FIELD_NAME) {
        out.append(palette.cyan(quoted(parser))).append(": ");
        parser.nextToken();
      }
      value(parser, inner, palette, out);
    }
    out.append(empty ? "" : margin).append(parser.getText());
  }

  private static String quoted(JsonParser parser) throws IOException {
    return ControlCharacters.show(Json.text(TextNode.valueOf(parser.getText())));
  }
}
