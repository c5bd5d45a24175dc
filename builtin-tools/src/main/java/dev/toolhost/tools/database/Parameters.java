package dev.toolhost.tools.database;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds a call's {@code params}: a list by position, or an object by name. */
final class Parameters {
  private Parameters() {}

  static void bind(PreparedStatement statement, Query query, @Nullable JsonNode params)
      throws SQLException, ToolException {
    List<String> placeholders = query.placeholders();
    for (String placeholder : placeholders) {
      if (placeholder.contains("::")) {
        throw ToolException.invalidInput(
            "SQLite has no :: cast, and takes "
                + placeholder
                + " for a name. Use CAST(x AS type).");
      }
    }
    JsonNode values = params == null ? Json.array() : params;
    if (values.isObject()) {
      values = inOrder(values, placeholders);
    } else if (areNumbered(placeholders)) {
      values = byNumber(values, placeholders);
    }
    int expected = statement.getParameterMetaData().getParameterCount();
    if (values.size() != expected) {
      throw ToolException.invalidInput(
          "The query takes "
              + expected
              + " parameters, but params has "
              + values.size()
              + ". Give one value for each.");
    }
    for (int i = 0; i < expected; i++) {
      statement.setObject(i + 1, toSql(values.get(i)));
    }
  }

  /** Such as $1 or :1, which SQLite takes for names, and would fill in order of first use. */
  private static boolean areNumbered(List<String> placeholders) throws ToolException {
    int numbered = 0;
    for (String placeholder : placeholders) {
      numbered += placeholder.matches("[$:@][1-9][0-9]*") ? 1 : 0;
    }
    if (numbered > 0 && numbered < placeholders.size()) {
      throw ToolException.invalidInput(
          "The query mixes numbered placeholders with others: " + placeholders + ". Use one kind.");
    }
    return numbered > 0;
  }

  private static JsonNode byNumber(JsonNode list, List<String> placeholders) throws ToolException {
    ObjectNode named = Json.object();
    for (int i = 0; i < list.size(); i++) {
      named.set(Integer.toString(i + 1), list.get(i));
    }
    return inOrder(named, placeholders);
  }

  private static JsonNode inOrder(JsonNode named, List<String> placeholders) throws ToolException {
    ArrayNode values = Json.array();
    Set<String> used = new HashSet<>();
    for (String placeholder : placeholders) {
      if (placeholder.startsWith("?")) {
        throw ToolException.invalidInput("The query has ? placeholders, so give params as a list.");
      }
      String key = named.has(placeholder) ? placeholder : placeholder.substring(1);
      used.add(key);
      JsonNode value = named.get(key);
      if (value == null) {
        throw ToolException.invalidInput("params has no value for " + placeholder + ". Add one.");
      }
      values.add(value);
    }
    if (named.size() > used.size()) {
      throw ToolException.invalidInput(
          "params has values that the query does not use. It uses " + placeholders + ".");
    }
    return values;
  }

  private static @Nullable Object toSql(JsonNode value) throws ToolException {
    if (value.isContainerNode()) {
      throw ToolException.invalidInput(
          "A parameter must be a string, number, boolean or null. Pass a list as JSON text, for json_each(?).");
    }
    if (value.isIntegralNumber()) {
      if (!value.canConvertToLong()) {
        throw ToolException.invalidInput(
            value.asText() + " does not fit SQLite's 64-bit integers. Pass it as a string.");
      }
      return value.longValue();
    }
    if (value.isNumber()) {
      return value.doubleValue();
    }
    return value.isBoolean() ? (Object) value.asLong() : value.textValue();
  }
}
