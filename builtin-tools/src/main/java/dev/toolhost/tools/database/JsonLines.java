package dev.toolhost.tools.database;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;

/** Collects rows as a JSON object on each line. Making a generator costs more than a row does. */
final class JsonLines {
  private final StringWriter text = new StringWriter();
  private final JsonGenerator generator;

  JsonLines() {
    try {
      generator = Json.FACTORY.createGenerator(text).setRootValueSeparator(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(ObjectNode row) {
    try {
      write(row);
      generator.writeRaw('\n');
      generator.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(JsonNode value) throws IOException {
    if (value.isObject()) {
      generator.writeStartObject();
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        generator.writeFieldName(field.getKey());
        write(field.getValue());
      }
      generator.writeEndObject();
    } else if (value.isNull()) {
      generator.writeNull();
    } else {
      // Strings and numbers never use the provider.
      value.serialize(generator, null);
    }
  }

  int length() {
    return text.getBuffer().length();
  }

  /** The lines since the last time. */
  String take() {
    String lines = text.toString();
    text.getBuffer().setLength(0);
    return lines;
  }
}
