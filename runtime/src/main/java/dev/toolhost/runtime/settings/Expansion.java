package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces {@code ${VAR}} and {@code ${VAR:-default}} in one server entry. */
final class Expansion {
  private final Layout layout;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Set<String> problems = new LinkedHashSet<>();

  Expansion(Layout layout, Map<String, String> environment, Secrets secrets) {
    this.layout = layout;
    this.environment = environment;
    this.secrets = secrets;
  }

  /** A sentence, with its fix, for each placeholder that had no value. */
  Set<String> problems() {
    return problems;
  }

  ObjectNode object(JsonNode written) {
    ObjectNode expanded = Json.object();
    for (Map.Entry<String, JsonNode> field : written.properties()) {
      expanded.set(field.getKey(), value(field.getValue()));
    }
    return expanded;
  }

  private JsonNode value(JsonNode written) {
    if (written.isArray()) {
      ArrayNode expanded = Json.array();
      for (JsonNode item : written) {
        expanded.add(value(item));
      }
      return expanded;
    }
    if (written.isObject()) {
      return object(written);
    }
    return written.isTextual() ? TextNode.valueOf(text(written.asText(), 0)) : written;
  }

  private String text(String written, int depth) {
    StringBuilder expanded = new StringBuilder();
    int from = 0;
    for (int open = written.indexOf("${");
        open >= 0 && depth < Json.MAX_DEPTH;
        open = written.indexOf("${", from)) {
      int close = closingBrace(written, open + 2);
      if (close < 0) {
        break;
      }
      expanded
          .append(written, from, open)
          .append(placeholder(written.substring(open + 2, close), depth));
      from = close + 1;
    }
    return expanded.append(written, from, written.length()).toString();
  }

  private static int closingBrace(String text, int from) {
    int open = 1;
    for (int i = from; i < text.length(); i++) {
      if (text.charAt(i) == '{') {
        open++;
      } else if (text.charAt(i) == '}' && --open == 0) {
        return i;
      }
    }
    return -1;
  }

  private String placeholder(String inside, int depth) {
    String written = "${" + inside + "}";
    if (inside.startsWith("input:")) {
      String variable = variableForInput(inside.substring("input:".length()));
      problems.add(
          written
              + " is a VS Code prompt. Replace it with ${"
              + variable
              + "} and set the environment variable "
              + variable
              + ".");
      return written;
    }
    int separator = inside.indexOf(":-");
    String name =
        inside.substring(
            inside.startsWith("env:") && separator != 3 ? 4 : 0,
            separator < 0 ? inside.length() : separator);
    if (name.isEmpty()
        || !McpOrigin.normalize(name).equals(name)
        || Character.isDigit(name.charAt(0))) {
      // Shell syntax, such as ${1} or ${file%.txt}, meant for the server's own command.
      return written;
    }
    String value = lookUp(name);
    if (separator >= 0 && (value == null || value.isEmpty())) {
      return text(inside.substring(separator + 2), depth + 1);
    }
    if (value == null) {
      problems.add(
          "The environment variable "
              + name
              + " is not set. Set it, or give a default: ${"
              + name
              + ":-value}.");
      return written;
    }
    return value;
  }

  private @Nullable String lookUp(String name) {
    return switch (name) {
      case "workspaceFolder", "CLAUDE_PROJECT_DIR" -> layout.root().toString();
      case "userHome" -> layout.request().userHome().toString();
      default -> variable(name);
    };
  }

  private @Nullable String variable(String name) {
    String value = environment.get(name);
    if (value != null) {
      secrets.addVariable(name, value);
    }
    return value;
  }

  static String variableForInput(String id) {
    String name = McpOrigin.normalize(id).toUpperCase(Locale.ROOT);
    return name.isEmpty() || Character.isDigit(name.charAt(0)) ? "INPUT_" + name : name;
  }
}
