package dev.toolhost.app.render;

import dev.toolhost.api.Hint;
import dev.toolhost.api.Tool;
import dev.toolhost.runtime.registry.SchemaView;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A tool's definition, for people. */
public final class ToolText {
  private ToolText() {}

  public static String describe(Tool<?, ?> tool, int columns) {
    StringBuilder text = new StringBuilder(tool.name());
    List<String> hints = new ArrayList<>();
    for (Hint hint : Hint.values()) {
      if (hint.isClaimedBy(tool)) {
        hints.add(hint.name().toLowerCase(Locale.ROOT).replace('_', '-'));
      }
    }
    text.append(hints.isEmpty() ? "" : "  (" + String.join(", ", hints) + ")");
    text.append("\n\n");
    for (String line : tool.description().strip().lines().toList()) {
      text.append(String.join("\n", Width.wrap(line, columns))).append('\n');
    }
    text.append('\n');
    List<List<String>> rows = new ArrayList<>();
    addParameters(SchemaView.of(tool.parameters()), 1, rows);
    return text.append(
            rows.isEmpty() ? "No parameters." : "Parameters:\n" + Columns.wrap(rows, columns))
        .toString();
  }

  /** Such as {@code string}, {@code integer[]} or {@code low|high}. */
  public static String type(SchemaView schema) {
    List<String> names = new ArrayList<>();
    schema.choices().forEach(choice -> names.add(choice.asText()));
    if (names.isEmpty()) {
      for (String type : schema.types()) {
        names.add(
            type.equals("array") && schema.items().types().size() == 1
                ? schema.items().types().iterator().next() + "[]"
                : type);
      }
    }
    return names.isEmpty() ? "any" : String.join("|", names);
  }

  private static void addParameters(SchemaView schema, int depth, List<List<String>> rows) {
    for (String name : schema.propertyNames()) {
      SchemaView property = schema.property(name);
      rows.add(
          List.of(
              "  ".repeat(depth) + name,
              type(property),
              schema.required().contains(name) ? "required" : "",
              property.description().replace('\n', ' ')));
      if (depth < 3) {
        addParameters(
            property.types().contains("array") ? property.items() : property, depth + 1, rows);
      }
    }
  }
}
