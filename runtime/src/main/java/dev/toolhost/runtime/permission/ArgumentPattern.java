package dev.toolhost.runtime.permission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.glob.Wildcard;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code name:value}: a top-level field of a call's input. */
record ArgumentPattern(String field, String value) implements Rule.Specifier {

  /** Null if the text does not have this form. */
  static @Nullable ArgumentPattern parse(String text) {
    int colon = text.indexOf(':');
    String field = text.substring(0, Math.max(colon, 0)).strip();
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      if (!Character.isLetterOrDigit(c) && c != '_' && c != '-') {
        return null;
      }
    }
    return field.isEmpty() ? null : new ArgumentPattern(field, text.substring(colon + 1).strip());
  }

  /** A list fires a deny or ask rule by any one item. */
  boolean firesOn(JsonNode input) {
    for (JsonNode item : items(input)) {
      if (matches(item)) {
        return true;
      }
    }
    return false;
  }

  /** An allow rule has to cover every item, and its wildcard never covers a {@code ..} step. */
  boolean covers(JsonNode input) {
    boolean any = false;
    for (JsonNode item : items(input)) {
      String text = item.asText();
      if (!matches(item) || (("/" + text + "/").contains("/../") && !text.equals(value))) {
        return false;
      }
      any = true;
    }
    return any;
  }

  private Iterable<JsonNode> items(JsonNode input) {
    JsonNode given = input.path(field);
    return given.isArray() ? given : List.of(given);
  }

  private boolean matches(JsonNode item) {
    if (!item.isValueNode() || item.isNull()) {
      return false;
    }
    boolean wholeNumber = item.canConvertToExactIntegral() && item.canConvertToLong();
    return Wildcard.matches(value, item.asText())
        || (wholeNumber && Wildcard.matches(value, Long.toString(item.asLong())));
  }
}
