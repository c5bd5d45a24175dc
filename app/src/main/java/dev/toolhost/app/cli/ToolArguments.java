package dev.toolhost.app.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.registry.SchemaView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Builds a tool's input from words: {@code key=value}, typed by the schema; {@code key:=JSON};
 * {@code key@=FILE}; and bare values, which fill the {@link #positional} parameters in order.
 */
public final class ToolArguments {
  private final SchemaView schema;
  private final TextInputs files;

  public ToolArguments(JsonNode parameters, TextInputs files) {
    this.schema = SchemaView.of(parameters);
    this.files = files;
  }

  /** The words' values replace those of the same keys in {@code base}. */
  public ObjectNode parse(ObjectNode base, List<String> words) throws ToolException {
    ObjectNode given = Json.object();
    List<String> bare = new ArrayList<>();
    for (String word : words) {
      if (!putNamed(given, word)) {
        bare.add(word);
      }
    }
    ObjectNode input = base.deepCopy().setAll(given);
    List<String> open = positional(schema);
    open.removeIf(input::has);
    for (String value : bare) {
      if (open.isEmpty()) {
        throw Options.usage(
            "\""
                + value
                + "\" names no parameter. Write it as key=value, and quote a value that has spaces.");
      }
      put(input, open.remove(0), '=', value);
    }
    return input;
  }

  /**
   * The parameters that bare values fill: the required ones, then the two texts of an edit, which
   * are optional only because a list may replace them. No other optional one is filled, since it
   * would swallow a word of a value that lacks its quotes.
   */
  public static List<String> positional(SchemaView schema) {
    Set<String> names = new LinkedHashSet<>(schema.required());
    List<String> edit = List.of("old_string", "new_string");
    if (schema.propertyNames().containsAll(edit)) {
      names.addAll(edit);
    }
    return new ArrayList<>(names);
  }

  /** The value that the text stands for under this schema. Where text is allowed, it stays text. */
  public static JsonNode typed(String text, SchemaView schema) {
    Set<String> types = schema.types();
    if (types.isEmpty()) {
      return exactJson(text);
    }
    Optional<JsonNode> decoded =
        types.equals(Set.of("string")) ? Optional.empty() : schema.decode(text);
    boolean keepText =
        decoded.isEmpty()
            || (types.contains("string")
                && !decoded.get().isContainerNode()
                && !schema.choices().contains(decoded.get()));
    return keepText ? TextNode.valueOf(text) : decoded.get();
  }

  /**
   * The key of a word such as {@code key=value} or a bare {@code -i}, unless it is a bare value.
   */
  public static Optional<String> keyOf(String word, SchemaView schema) {
    String key = start(word);
    boolean declared = schema.propertyNames().contains(key);
    boolean named =
        word.indexOf('=') > 0 ? declared || isName(key) : declared && word.startsWith("-");
    return named ? Optional.of(key) : Optional.empty();
  }

  /** What comes before a word's {@code =}, {@code :=} or {@code @=}; all of it if it has none. */
  private static String start(String word) {
    int equals = word.indexOf('=');
    if (equals < 1) {
      return word;
    }
    return word.substring(0, ":@".indexOf(word.charAt(equals - 1)) < 0 ? equals : equals - 1);
  }

  /** False if the word is a bare value. */
  private boolean putNamed(ObjectNode input, String word) throws ToolException {
    String key = start(word);
    if (word.startsWith("--") && isName(key) && !schema.propertyNames().contains(key)) {
      throw Options.usage("Unknown option " + key + ". A tool's parameters are written key=value.");
    }
    if (keyOf(word, schema).isEmpty()) {
      return false;
    }
    if (key.equals(word)) {
      put(input, key, '=', "true");
    } else {
      put(input, key, word.charAt(key.length()), word.substring(word.indexOf('=') + 1));
    }
    return true;
  }

  private void put(ObjectNode input, String key, char kind, String text) throws ToolException {
    SchemaView property = schema.property(key);
    String spelled = kind == '@' ? files.read(text) : text;
    JsonNode value = kind == ':' ? rawJson(key, text) : typed(spelled, property);
    boolean isItem =
        kind != ':'
            && property.types().contains("array")
            && !property.accepts(value)
            && !spelled.stripLeading().startsWith("[");
    if (isItem && !(input.has(key) && !input.get(key).isArray())) {
      input.withArrayProperty(key).add(typed(spelled, property.items()));
    } else if (input.replace(key, value) != null) {
      throw Options.usage(key + " is given twice. Keep one.");
    }
  }

  private static JsonNode rawJson(String key, String text) throws ToolException {
    String fault = "it is empty";
    try {
      JsonNode value = Json.parse(text);
      if (!value.isMissingNode()) {
        return value;
      }
    } catch (JsonProcessingException e) {
      fault = e.getOriginalMessage();
    }
    throw ToolException.invalidInput(
        "The value after "
            + key
            + ":= is not JSON: "
            + fault
            + ". For text, write "
            + key
            + "=VALUE.");
  }

  /** With no type to go by: JSON where reading it as JSON loses nothing, and otherwise text. */
  private static JsonNode exactJson(String text) {
    try {
      JsonNode value = Json.parse(text);
      if (value.isContainerNode()
          || (!value.isTextual() && !value.isMissingNode() && Json.text(value).equals(text))) {
        return value;
      }
      return TextNode.valueOf(text);
    } catch (JsonProcessingException notJson) {
      return TextNode.valueOf(text);
    }
  }

  private static boolean isName(String key) {
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      if (!Character.isLetterOrDigit(c) && "_-.$".indexOf(c) < 0) {
        return false;
      }
    }
    return !key.isEmpty();
  }
}
