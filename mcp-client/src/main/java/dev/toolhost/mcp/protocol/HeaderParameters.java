package dev.toolhost.mcp.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The arguments that a tool's schema, through {@code x-mcp-header}, copies to HTTP headers. */
public final class HeaderParameters {
  private static final String KEYWORD = "x-mcp-header";
  private static final Set<String> PRIMITIVES = Set.of("string", "integer", "boolean");
  private static final Set<String> HOLD_DATA = Set.of("const", "default", "enum", "examples");
  private static final Set<String> HOLD_NAMED_SCHEMAS =
      Set.of("properties", "patternProperties", "dependentSchemas", "$defs", "definitions");

  /** One header, by its full name, and the chain of properties that leads to its argument. */
  public record Parameter(String header, List<String> path) {
    /** The header's value before encoding; empty where the argument is absent or null. */
    public Optional<String> valueIn(JsonNode arguments) {
      JsonNode value = arguments;
      for (String property : path) {
        value = value.path(property);
      }
      if (!value.isValueNode() || value.isNull()) {
        return Optional.empty();
      }
      boolean isWhole = value.canConvertToLong() && value.canConvertToExactIntegral();
      return Optional.of(isWhole ? Long.toString(value.asLong()) : value.asText());
    }
  }

  private HeaderParameters() {}

  /** Finds a schema's annotations, or throws to say which rule one of them breaks. */
  public static List<Parameter> of(JsonNode inputSchema) throws ToolException {
    List<Parameter> found = new ArrayList<>();
    collect(inputSchema, List.of(), found);
    return found;
  }

  /** The path is null below any keyword but {@code properties}, where no annotation may be. */
  private static void collect(JsonNode schema, @Nullable List<String> path, List<Parameter> found)
      throws ToolException {
    if (schema.isArray()) {
      for (JsonNode item : schema) {
        collect(item, null, found);
      }
    }
    if (schema.has(KEYWORD)) {
      found.add(checked(schema, path, found));
    }
    for (Map.Entry<String, JsonNode> keyword : schema.properties()) {
      if (HOLD_NAMED_SCHEMAS.contains(keyword.getKey())) {
        List<String> parent = keyword.getKey().equals("properties") ? path : null;
        for (Map.Entry<String, JsonNode> named : keyword.getValue().properties()) {
          collect(named.getValue(), parent == null ? null : below(parent, named.getKey()), found);
        }
      } else if (!HOLD_DATA.contains(keyword.getKey())) {
        collect(keyword.getValue(), null, found);
      }
    }
  }

  private static List<String> below(List<String> path, String property) {
    List<String> longer = new ArrayList<>(path);
    longer.add(property);
    return longer;
  }

  private static Parameter checked(
      JsonNode schema, @Nullable List<String> path, List<Parameter> others) throws ToolException {
    JsonNode name = schema.path(KEYWORD);
    String subject = KEYWORD + " " + Json.text(name);
    if (!name.isTextual() || !McpHeaders.isToken(name.asText())) {
      throw new ToolException(subject + " is not a valid header name.");
    }
    if (path == null || path.isEmpty()) {
      throw new ToolException(subject + " is not on a property reached through properties alone.");
    }
    if (!isPrimitive(schema.path("type"))) {
      throw new ToolException(subject + " is not on a string, integer or boolean.");
    }
    String header = McpHeaders.PARAM_PREFIX + name.asText();
    for (Parameter other : others) {
      if (other.header().equalsIgnoreCase(header)) {
        throw new ToolException(subject + " is used twice.");
      }
    }
    return new Parameter(header, path);
  }

  private static boolean isPrimitive(JsonNode type) {
    boolean primitive = PRIMITIVES.contains(type.asText());
    for (JsonNode option : type) {
      if (PRIMITIVES.contains(option.asText())) {
        primitive = true;
      } else if (!option.asText().equals("null")) {
        return false;
      }
    }
    return primitive;
  }
}
