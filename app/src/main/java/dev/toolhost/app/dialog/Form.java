package dev.toolhost.app.dialog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.Width;
import java.util.List;
import java.util.Optional;

/** Asks for fields at the keyboard, each until its value is valid. */
record Form(Keyboard keyboard, Palette palette) {
  /**
   * Adds the answers to {@code values}, where one that is already there is offered as the default.
   *
   * @return false if the person gave up
   */
  boolean fill(List<Field> fields, ObjectNode values) throws InterruptedException {
    for (Field field : fields) {
      if (!fill(field, values)) {
        return false;
      }
    }
    return true;
  }

  private boolean fill(Field field, ObjectNode values) throws InterruptedException {
    JsonNode fallback = values.has(field.name()) ? values.path(field.name()) : field.defaultValue();
    Card card = card().note(field.summary());
    for (int i = 0; i < field.choices().size(); i++) {
      card.note((field.isNumbered() ? "  " + (i + 1) + ". " : "  - ") + field.label(i));
    }
    String prompt =
        palette.cyan("  " + Width.cut(ControlCharacters.oneLine(field.name()), 30))
            + (fallback.isMissingNode()
                ? ""
                : palette.dim(" [" + Width.cut(shown(field, fallback), 30) + "]"))
            + ": ";
    while (true) {
      Optional<String> typed = keyboard.readLine(card.text() + prompt, field.isSecret());
      if (typed.isEmpty()) {
        return false;
      }
      try {
        if (!typed.get().isEmpty()) {
          values.set(field.name(), field.parse(field.withoutNumbers(typed.get())));
        } else if (!fallback.isMissingNode()) {
          values.set(field.name(), fallback);
        } else if (field.required()) {
          throw ToolException.invalidInput(field.name() + " is required. Ctrl-C gives up.");
        }
        return true;
      } catch (ToolException e) {
        card = card().warning(e.getMessage());
      }
    }
  }

  static String shown(Field field, JsonNode value) {
    return field.isSecret()
        ? "hidden"
        : ControlCharacters.oneLine(value.isTextual() ? value.asText() : Json.text(value));
  }

  Card card() {
    return new Card(keyboard.size(), palette);
  }
}
