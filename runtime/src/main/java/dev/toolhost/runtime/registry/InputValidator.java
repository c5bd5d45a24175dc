package dev.toolhost.runtime.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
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
  private final @Nullable Schema schema;

  public InputValidator(JsonNode definition) {
    this.definition = definition;
    this.schema = compile(definition);
  }

  private static @Nullable Schema compile(JsonNode definition) {
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder()
            .locale(Locale.ENGLISH)
            .formatAssertionsEnabled(false)
            .build();
    try {
      return SchemaRegistry.withDefaultDialect(
              SpecificationVersion.DRAFT_2020_12,
              registry ->
                  registry
                      .schemaRegistryConfig(config)
                      .schemaLoader(loader -> loader.fetchRemoteResources(false)))
          .getSchema(definition);
    } catch (RuntimeException | StackOverflowError unusable) {
      return null;
    }
  }

  /**
   * One line for each fault. A schema that cannot be applied here, say for a remote {@code $ref},
   * finds none: its tool stays usable, and the server that wrote the schema checks the input.
   */
  public List<String> faults(JsonNode value) {
    Set<String> faults = new LinkedHashSet<>();
    try {
      if (schema != null) {
        for (com.networknt.schema.Error error : schema.validate(value)) {
          if (faults.size() == MOST_FAULTS) {
            faults.add("and more");
            break;
          }
          faults.add(describe(error));
        }
      }
    } catch (SchemaException | StackOverflowError unusable) {
      return List.of();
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
