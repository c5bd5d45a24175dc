package dev.toolhost.app.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The JSON Schema that editors get for settings files. */
final class SettingsSchema {
  private SettingsSchema() {}

  static JsonNode read() {
    try (InputStream in = SettingsSchema.class.getResourceAsStream("/settings.schema.json")) {
      byte[] bytes =
          Objects.requireNonNull(in, "The jar has no settings.schema.json").readAllBytes();
      return Json.parse(bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
