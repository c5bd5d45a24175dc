package dev.toolhost.runtime.extension;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.registry.NearMiss;
import dev.toolhost.runtime.settings.Documents;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A mapping in an extension's file. A value of the wrong shape is an error that names its key. */
public record Declaration(Path file, ObjectNode json) {
  static Declaration of(Path file, JsonNode value, String what) throws ToolException {
    if (value instanceof ObjectNode mapping) {
      return new Declaration(file, mapping);
    }
    throw fault(what + " must be a mapping, written as key: value.");
  }

  /** A mistake in an extension. Whoever reports it adds the file's name. */
  public static ToolException fault(String sentence) {
    return new ToolException(ErrorKind.SETTINGS, sentence);
  }

  /** A misspelt key must not pass for an absent one: it may have been meant to restrict. */
  void allowOnly(List<String> keys) throws ToolException {
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      if (!keys.contains(entry.getKey())) {
        String hint = NearMiss.hint(entry.getKey(), keys);
        throw fault(
            "The key \""
                + entry.getKey()
                + "\" is not known."
                + (hint.isEmpty() ? " Known: " + String.join(", ", keys) + "." : hint));
      }
    }
  }

  boolean has(String key) {
    return json.hasNonNull(key);
  }

  /** The {@code name} key, or else the file's name without its suffix. */
  String name() throws ToolException {
    return Objects.requireNonNullElse(text("name"), stem(file));
  }

  static String stem(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.substring(0, name.lastIndexOf('.'));
  }

  public @Nullable String text(String key) throws ToolException {
    return has(key) ? scalar(json.path(key), key) : null;
  }

  String required(String key) throws ToolException {
    String text = text(key);
    if (text == null || text.isBlank()) {
      throw fault("Add the key \"" + key + "\".");
    }
    return text;
  }

  /** A list of texts, or one text by itself. */
  public List<String> texts(String key) throws ToolException {
    List<String> texts = new ArrayList<>();
    for (JsonNode item : Documents.items(json.path(key))) {
      texts.add(scalar(item, "Each item of " + key));
    }
    return texts;
  }

  List<Declaration> mappings(String key) throws ToolException {
    List<Declaration> mappings = new ArrayList<>();
    for (JsonNode item : Documents.items(json.path(key))) {
      mappings.add(of(file, item, "Each item of " + key));
    }
    return mappings;
  }

  Declaration mapping(String key) throws ToolException {
    return of(file, has(key) ? json.path(key) : Json.object(), key);
  }

  boolean flag(String key) throws ToolException {
    return choice(key, "false", "true").equals("true");
  }

  public int positive(String key, int fallback) throws ToolException {
    String digits = text(key);
    if (digits != null && !digits.matches("[1-9][0-9]{0,8}")) {
      throw fault(key + " must be a whole number from 1 to 999999999, in digits only.");
    }
    return digits == null ? fallback : Integer.parseInt(digits);
  }

  /** One of the words, in any case; the first if the key is absent. */
  String choice(String key, String... words) throws ToolException {
    String word = Objects.requireNonNullElse(text(key), words[0]).toLowerCase(Locale.ROOT);
    if (!List.of(words).contains(word)) {
      throw fault(key + " must be one of " + String.join(", ", words) + "; not \"" + word + "\".");
    }
    return word;
  }

  /** Copies those of the keys that are set. */
  ObjectNode copyTexts(ObjectNode into, String... keys) throws ToolException {
    for (String key : keys) {
      String text = text(key);
      if (text != null) {
        into.put(key, text.strip());
      }
    }
    return into;
  }

  private static String scalar(JsonNode value, String what) throws ToolException {
    if (value.isContainerNode() || value.isNull()) {
      throw fault(what + " must be text. Put it in quotes.");
    }
    return value.asText();
  }
}
