package dev.toolhost.runtime.registry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a JSON Schema says about one value, seen through local {@code $ref}s and the branches of
 * {@code allOf}, {@code anyOf} and {@code oneOf}. It guides typing and help; it does not validate.
 */
public final class SchemaView {
  private static final List<String> COMBINERS = List.of("allOf", "anyOf", "oneOf");

  private final JsonNode root;
  private final List<JsonNode> branches = new ArrayList<>();

  private SchemaView(JsonNode root, List<JsonNode> schemas) {
    this.root = root;
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<JsonNode> pending = new ArrayDeque<>(schemas);
    while (!pending.isEmpty()) {
      JsonNode schema = pending.remove();
      if (!schema.isObject() || !seen.add(schema)) {
        continue;
      }
      branches.add(schema);
      String reference = schema.path("$ref").asText();
      if (reference.equals("#") || reference.startsWith("#/")) {
        pending.add(root.at(reference.substring(1)));
      }
      for (String combiner : COMBINERS) {
        for (JsonNode branch : schema.path(combiner)) {
          pending.add(branch);
        }
      }
    }
  }

  public static SchemaView of(JsonNode schema) {
    return new SchemaView(schema, List.of(schema));
  }

  public SchemaView property(String name) {
    List<JsonNode> found = new ArrayList<>();
    for (JsonNode branch : branches) {
      JsonNode declared = branch.path("properties").get(name);
      found.add(declared == null ? branch.path("additionalProperties") : declared);
    }
    return new SchemaView(root, found);
  }

  public SchemaView items() {
    return new SchemaView(root, values("items"));
  }

  /** In the order of the schema. */
  public Set<String> propertyNames() {
    Set<String> names = new LinkedHashSet<>();
    for (JsonNode properties : values("properties")) {
      for (Map.Entry<String, JsonNode> property : properties.properties()) {
        names.add(property.getKey());
      }
    }
    return names;
  }

  /** The properties that the outermost branch to name any requires. */
  public List<String> required() {
    List<String> names = new ArrayList<>();
    List<JsonNode> lists = values("required");
    if (!lists.isEmpty()) {
      for (JsonNode name : lists.get(0)) {
        names.add(name.asText());
      }
    }
    return names;
  }

  /** The JSON types that the value may have. Empty where the schema does not say. */
  public Set<String> types() {
    Set<String> types = new LinkedHashSet<>();
    for (JsonNode type : values("type")) {
      if (type.isTextual()) {
        types.add(type.asText());
      }
      for (JsonNode one : type) {
        types.add(one.asText());
      }
    }
    for (JsonNode choice : choices()) {
      if (!accepts(types, choice)) {
        types.add(typeOf(choice));
      }
    }
    if (types.isEmpty() && !values("properties").isEmpty()) {
      types.add("object");
    }
    return types;
  }

  /** The values of {@code enum} and {@code const}. */
  public List<JsonNode> choices() {
    List<JsonNode> choices = values("const");
    for (JsonNode list : values("enum")) {
      for (JsonNode choice : list) {
        choices.add(choice);
      }
    }
    return choices;
  }

  public String description() {
    List<JsonNode> descriptions = values("description");
    return descriptions.isEmpty() ? "" : descriptions.get(0).asText();
  }

  /** Whether the schema names this value's type. */
  public boolean accepts(JsonNode value) {
    return accepts(types(), value);
  }

  private static boolean accepts(Set<String> types, JsonNode value) {
    return types.contains(typeOf(value))
        || (types.contains("integer") && value.canConvertToExactIntegral());
  }

  private static String typeOf(JsonNode value) {
    return value.getNodeType().name().toLowerCase(Locale.ROOT);
  }

  /** The value that the text spells, if it is JSON of a type that the schema names. */
  public Optional<JsonNode> decode(String text) {
    try {
      // The text may be a file's, as Windows saves it.
      JsonNode value = Json.parse(Bom.strip(text));
      return accepts(value) ? Optional.of(value) : Optional.empty();
    } catch (JsonProcessingException notJson) {
      return Optional.empty();
    }
  }

  private List<JsonNode> values(String keyword) {
    List<JsonNode> values = new ArrayList<>();
    for (JsonNode branch : branches) {
      JsonNode value = branch.get(keyword);
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }
}
