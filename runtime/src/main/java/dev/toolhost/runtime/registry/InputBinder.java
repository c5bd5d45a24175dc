package dev.toolhost.runtime.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Turns a caller's JSON into a tool's input, or reports every bad field at once. */
public final class InputBinder {
  /** Valid input, as JSON for rules, hooks and the log, and as the tool's own type. */
  public record Bound<I>(JsonNode json, I value) {}

  private record Compiled(SchemaView view, InputValidator validator, RecordReader reader) {}

  private final Map<Tool<?, ?>, Compiled> compiled =
      Collections.synchronizedMap(new WeakHashMap<>());

  public <I> Bound<I> bind(Tool<I, ?> tool, JsonNode input) throws ToolException {
    Compiled schema = compiled.get(tool);
    if (schema == null) {
      JsonNode parameters = tool.parameters();
      schema =
          new Compiled(
              SchemaView.of(parameters),
              tool.origin().isPresent()
                  ? InputValidator.ofServer(parameters)
                  : InputValidator.of(parameters),
              RecordReader.of(tool.inputType()));
      compiled.put(tool, schema);
    }
    JsonNode json =
        input.isMissingNode() || input.isNull()
            ? Json.object()
            : InputRepair.apply(input, schema.view());
    List<String> faults =
        json.isObject()
            ? schema.validator().faults(json)
            : List.of("input: must be an object of named parameters");
    if (!faults.isEmpty()) {
      throw invalid(tool, faults);
    }
    try {
      return new Bound<>(json, tool.inputType().cast(schema.reader().read(json, "input")));
    } catch (IllegalArgumentException e) {
      throw invalid(tool, List.of(String.valueOf(e.getMessage())));
    }
  }

  private static ToolException invalid(Tool<?, ?> tool, List<String> faults) {
    return ToolException.invalidInput(
        "Invalid input for "
            + tool.name()
            + ":\n  "
            + String.join("\n  ", faults)
            + "\nIts parameters: toolhost describe "
            + tool.name());
  }
}
