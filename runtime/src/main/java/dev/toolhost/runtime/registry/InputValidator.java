package dev.toolhost.runtime.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks values against one JSON Schema, and words every fault for the caller. */
public final class InputValidator {
  private static final int MOST_FAULTS = 50;

  private final JsonNode definition;
  private final boolean checkedElsewhere;
  private volatile @Nullable Schema compiled;

  private InputValidator(JsonNode definition, boolean checkedElsewhere) {
    this.definition = definition;
    this.checkedElsewhere = checkedElsewhere;
  }

  /** A value that cannot be checked is refused. */
  public static InputValidator of(JsonNode schema) {
    return new InputValidator(schema, false);
  }

  /**
   * For the schema of a server, which checks its own input. Where the schema cannot be applied
   * here, say for a remote {@code $ref}, no fault is found, so that its tool stays usable.
   */
  public static InputValidator ofServer(JsonNode schema) {
    return new InputValidator(schema, true);
  }

  private static Schema compile(JsonNode definition) {
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder()
            .locale(Locale.ENGLISH)
            .formatAssertionsEnabled(false)
            .build();
    return SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry ->
                registry
                    .schemaRegistryConfig(config)
                    .schemaLoader(loader -> loader.fetchRemoteResources(false)))
        .getSchema(definition);
  }

  /** One line for each fault. */
  public List<String> faults(JsonNode value) {
    try {
      return describe(schema().validate(value));
    } catch (RuntimeException e) {
      return unchecked("its schema cannot be applied: " + e.getMessage());
    } catch (StackOverflowError e) {
      return unchecked(
          "it is too long for a pattern in its schema, or the schema refers to itself");
    }
  }

  private Schema schema() {
    Schema schema = compiled;
    if (schema == null) {
      schema = compile(definition);
      compiled = schema;
    }
    return schema;
  }

  private List<String> unchecked(String why) {
    return checkedElsewhere ? List.of() : List.of("input: cannot be checked, because " + why);
  }

  private List<String> describe(List<com.networknt.schema.Error> errors) {
    Set<String> faults = new LinkedHashSet<>();
    for (com.networknt.schema.Error error : errors) {
      if (faults.size() == MOST_FAULTS) {
        faults.add("and more");
        break;
      }
      faults.add(describe(error));
    }
    return List.copyOf(faults);
  }

  private String describe(com.networknt.schema.Error error) {
    StringBuilder field = new StringBuilder();
    SchemaView view = SchemaView.of(definition);
    for (int i = 0; i < error.getInstanceLocation().getNameCount(); i++) {
      Object step = error.getInstanceLocation().getElement(i);
      field.append(step instanceof Integer ? "[" + step + "]" : (i == 0 ? "" : ".") + step);
      view = step instanceof Integer ? view.items() : view.property(step.toString());
    }
    String child = (field.isEmpty() ? "" : field + ".") + error.getProperty();
    return switch (String.valueOf(error.getKeyword())) {
      case "required" -> child + ": is required";
      case "additionalProperties" ->
          child + ": is not a parameter." + alternatives(error.getProperty(), view);
      default -> (field.isEmpty() ? "input" : field) + ": " + error.getMessage();
    };
  }

  private static String alternatives(String unknown, SchemaView parent) {
    Set<String> known = parent.propertyNames();
    String hint = NearMiss.hint(unknown, known);
    return hint.isEmpty() && !known.isEmpty() ? " Known: " + String.join(", ", known) : hint;
  }
}
