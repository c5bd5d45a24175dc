package dev.toolhost.app.dialog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The values of {@code --answer}, and which of them a server has asked for. */
public final class Answers {
  private final Map<String, String> values = new LinkedHashMap<>();
  private final Set<String> used = ConcurrentHashMap.newKeySet();

  /** Each is {@code key=value}. */
  public Answers(List<String> given) throws ToolException {
    for (String answer : given) {
      int equals = answer.indexOf('=');
      if (equals < 1) {
        throw Options.usage("--answer takes key=value.");
      }
      if (values.put(answer.substring(0, equals), answer.substring(equals + 1)) != null) {
        throw Options.usage(
            "--answer " + answer.substring(0, equals) + " is given twice. Keep one.");
      }
    }
  }

  /** The answers to these fields, checked. */
  ObjectNode valuesFor(List<Field> fields) throws ToolException {
    ObjectNode content = Json.object();
    for (Field field : fields) {
      String text = values.get(field.name());
      if (text != null) {
        used.add(field.name());
        try {
          content.set(field.name(), field.parse(text));
        } catch (ToolException e) {
          throw ToolException.invalidInput("--answer " + e.getMessage());
        }
      }
    }
    return content;
  }

  /** The answer to the request as a whole, unless one of its fields takes that key. */
  Optional<String> action(List<Field> fields) throws ToolException {
    String action = values.get("action");
    if (action == null || fields.stream().anyMatch(field -> field.name().equals("action"))) {
      return Optional.empty();
    }
    used.add("action");
    if (!List.of("accept", "decline", "cancel").contains(action)) {
      throw ToolException.invalidInput("--answer action takes accept, decline or cancel.");
    }
    return Optional.of(action);
  }

  List<String> unused() {
    List<String> keys = new ArrayList<>(values.keySet());
    keys.removeAll(used);
    return keys;
  }
}
