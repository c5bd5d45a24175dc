package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Blanks the places in settings where people write secrets: named entries, flags and parts of URLs.
 */
final class SecretMask {
  private static final Pattern PLACEHOLDER_ONLY =
      Pattern.compile("(\\w+ )?\\$\\{[^}:]*(:[^-}][^}]*)?}");
  private static final Pattern URL_PASSWORD =
      Pattern.compile("(://[^/:@\\s]*+:)(?!\\$\\{)([^/@\\s]++(?:@[^/?#\\s]*)?)@");

  /** A password's operators stay in view, so that no command can be passed off as one. */
  private static final Pattern BETWEEN_OPERATORS = Pattern.compile("[^;&|<>()`]+");

  /**
   * Takes only the characters of a token as the value, so that nothing a shell would run is hidden.
   */
  private static final Pattern VALUE = Pattern.compile("[\\w.+~%-][\\w.+~%/=-]*+");

  private static final Pattern NAME =
      Pattern.compile("(?<![\\w-])([\\w-]++)[\"']?+(=|: ?+)[\"']?+(Bearer |Basic |token )?+");

  private SecretMask() {}

  static JsonNode apply(String name, JsonNode value) {
    if (value.isObject()) {
      ObjectNode masked = Json.object();
      value
          .properties()
          .forEach(field -> masked.set(field.getKey(), apply(field.getKey(), field.getValue())));
      return masked;
    }
    if (value.isArray()) {
      ArrayNode masked = Json.array();
      String flag = "";
      for (JsonNode item : value) {
        masked.add(
            apply(
                !item.asText().startsWith("-") && VALUE.matcher(item.asText()).matches()
                    ? flag
                    : "",
                item));
        flag = item.asText().startsWith("--") && !item.asText().contains("=") ? item.asText() : "";
      }
      return masked;
    }
    String text = value.asText();
    if (Secrets.isSecretName(name)
        && !value.isBoolean()
        && !PLACEHOLDER_ONLY.matcher(text).matches()) {
      return TextNode.valueOf(Secrets.MASK);
    }
    return value.isTextual() ? TextNode.valueOf(inText(text)) : value;
  }

  private static String withoutPassword(MatchResult url) {
    return "$1" + BETWEEN_OPERATORS.matcher(url.group(2)).replaceAll(Secrets.MASK) + "@";
  }

  static String inText(String original) {
    String text = URL_PASSWORD.matcher(original).replaceAll(SecretMask::withoutPassword);
    StringBuilder shown = new StringBuilder();
    Matcher name = NAME.matcher(text);
    Matcher value = VALUE.matcher(text);
    int from = 0;
    while (name.find()) {
      if (name.start() >= from
          && Secrets.isSecretName(name.group(1))
          && value.region(name.end(), text.length()).lookingAt()) {
        shown.append(text, from, value.start()).append(Secrets.MASK);
        from = value.end();
      }
    }
    return shown.append(text, from, text.length()).toString();
  }
}
