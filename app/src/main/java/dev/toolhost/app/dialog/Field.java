package dev.toolhost.app.dialog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.ToolArguments;
import dev.toolhost.app.render.ToolText;
import dev.toolhost.runtime.registry.InputValidator;
import dev.toolhost.runtime.registry.SchemaView;
import dev.toolhost.runtime.settings.Secrets;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One property of an object's schema, as something that a person types. */
record Field(String name, JsonNode form, boolean required) {
  static List<Field> allOf(JsonNode form) {
    SchemaView view = SchemaView.of(form);
    return view.propertyNames().stream()
        .map(name -> new Field(name, form, view.required().contains(name)))
        .toList();
  }

  private JsonNode schema() {
    return form.path("properties").path(name);
  }

  private SchemaView view() {
    return SchemaView.of(form).property(name);
  }

  private boolean isList() {
    return view().types().contains("array");
  }

  /** A missing node if there is none. */
  JsonNode defaultValue() {
    return schema().hasNonNull("default") ? schema().path("default") : MissingNode.getInstance();
  }

  boolean isSecret() {
    return schema().path("format").asText().equals("password") || Secrets.isSecretName(name);
  }

  /** Such as "age (integer, 0 to 150, required): Your age". */
  String summary() {
    List<String> facts = new ArrayList<>(List.of(kind()));
    if (schema().has("minimum") || schema().has("maximum")) {
      facts.add(
          schema().path("minimum").asText("…") + " to " + schema().path("maximum").asText("…"));
    }
    if (required) {
      facts.add("required");
    }
    String about =
        view().description().isBlank() ? schema().path("title").asText() : view().description();
    return name
        + " ("
        + String.join(", ", facts)
        + ")"
        + (about.isBlank() ? "" : ": " + about.strip().replace('\n', ' '));
  }

  private String kind() {
    if (!choices().isEmpty()) {
      return isList() ? "any of these, with commas between" : "one of these";
    }
    return view().types().equals(Set.of("boolean"))
        ? "yes or no"
        : schema().path("format").asText(ToolText.type(view()));
  }

  List<JsonNode> choices() {
    return (isList() ? view().items() : view()).choices();
  }

  /** The choice at this index, with its title if it has one. */
  String label(int index) {
    JsonNode choice = choices().get(index);
    String title = schema().path("enumNames").path(index).asText();
    for (JsonNode option : schema().findParents("const")) {
      if (option.path("const").equals(choice)) {
        title = option.path("title").asText();
      }
    }
    return choice.asText()
        + (title.isEmpty() || title.equals(choice.asText()) ? "" : " (" + title + ")");
  }

  /** The value that the text stands for, if the schema takes it. */
  JsonNode parse(String text) throws ToolException {
    JsonNode value = read(text);
    ObjectNode alone = form.deepCopy();
    alone.retain("properties", "$defs", "definitions", "$schema");
    List<String> faults = InputValidator.ofServer(alone).faults(Json.object().set(name, value));
    if (!faults.isEmpty()) {
      throw ToolException.invalidInput(
          choices().isEmpty() || isList() ? faults.get(0) : name + ": must be one of " + choices());
    }
    String format = schema().path("format").asText();
    if (!hasFormat(text, format)) {
      String example =
          switch (format) {
            case "email" -> "name@example.com";
            case "uri" -> "https://example.com/page";
            case "date" -> "2027-01-31";
            default -> "2027-01-31T09:30:00Z";
          };
      throw ToolException.invalidInput(name + ": must look like " + example);
    }
    return value;
  }

  private JsonNode read(String text) {
    if (isList() && !text.stripLeading().startsWith("[")) {
      ArrayNode items = Json.array();
      for (String item : text.split(",", -1)) {
        if (!item.isBlank()) {
          items.add(single(item.strip(), view().items()));
        }
      }
      return items;
    }
    return single(text, view());
  }

  private static JsonNode single(String text, SchemaView view) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    if (view.types().equals(Set.of("boolean")) && List.of("y", "yes", "n", "no").contains(word)) {
      return BooleanNode.valueOf(word.startsWith("y"));
    }
    List<JsonNode> choices = view.choices();
    for (JsonNode choice : choices) {
      if (choice.asText().equals(text)) {
        return choice;
      }
    }
    return ToolArguments.typed(text, view);
  }

  /** Whether choices may be picked by number: not where a number could be a choice itself. */
  boolean isNumbered() {
    return !choices().isEmpty()
        && choices().stream().noneMatch(choice -> choice.asText().matches("\\d+"));
  }

  /** Replaces the numbers of choices in typed text with the choices. */
  String withoutNumbers(String text) {
    if (!isNumbered() || !text.matches("[\\d, ]+")) {
      return text;
    }
    List<JsonNode> choices = choices();
    ArrayNode picked = Json.array();
    for (String number : text.strip().split("[, ]+", 0)) {
      int index = number.matches("\\d{1,6}") ? Integer.parseInt(number) - 1 : -1;
      if (index < 0 || index >= choices.size()) {
        return text;
      }
      picked.add(choices.get(index));
    }
    if (isList()) {
      return Json.text(picked);
    }
    return picked.size() == 1 ? picked.get(0).asText() : text;
  }

  private static boolean hasFormat(String text, String format) {
    try {
      return switch (format) {
        case "email" -> text.matches("[^@\\s]+@[^@\\s]+");
        case "uri" -> new URI(text).isAbsolute();
        case "date" -> LocalDate.parse(text).getYear() >= 0;
        case "date-time" -> OffsetDateTime.parse(text).getYear() >= 0;
        default -> true;
      };
    } catch (URISyntaxException | DateTimeException malformed) {
      return false;
    }
  }
}
