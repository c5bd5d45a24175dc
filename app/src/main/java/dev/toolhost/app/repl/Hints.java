package dev.toolhost.app.repl;

import dev.toolhost.api.Tool;
import dev.toolhost.app.cli.ToolArguments;
import dev.toolhost.app.render.Columns;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.ToolText;
import dev.toolhost.app.render.Width;
import dev.toolhost.runtime.registry.SchemaView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The lines below the one being typed: the tool's signature, then the todos. */
record Hints(Catalog catalog, Screen screen) {
  /** Such as "integer: The first line to show." */
  static String about(SchemaView schema, String parameter) {
    SchemaView property = schema.property(parameter);
    return ToolText.type(property)
        + (schema.required().contains(parameter) ? ", required" : "")
        + (property.description().isBlank()
            ? ""
            : ": " + property.description().strip().replace('\n', ' '));
  }

  /** The last word is the one being typed. */
  List<String> lines(List<Statement.Word> words) {
    List<String> lines = new ArrayList<>();
    if (screen.isDumb()) {
      return lines;
    }
    int width = screen.keyboard().size().columns() - 3;
    String head = words.get(0).text();
    Slash.of(head).ifPresent(slash -> lines.add(dim(slash.usage() + "  " + slash.about(), width)));
    catalog
        .tool(head)
        .ifPresent(tool -> lines.addAll(signature(tool, words.subList(1, words.size()), width)));
    lines.addAll(screen.footer());
    return lines;
  }

  private List<String> signature(Tool<?, ?> tool, List<Statement.Word> arguments, int width) {
    SchemaView schema = SchemaView.of(tool.parameters());
    List<String> filled = new CallWords(tool.parameters(), arguments).filled(Set.of());
    String current = filled.isEmpty() ? "" : filled.get(filled.size() - 1);
    List<String> positional = ToolArguments.positional(schema);
    Set<String> names = new LinkedHashSet<>(positional);
    names.addAll(schema.propertyNames());
    StringBuilder signature = new StringBuilder(tool.name());
    for (String name : names) {
      signature.append(positional.contains(name) ? " <" + name + ">" : " [" + name + "=]");
    }
    return List.of(
        dim(signature.toString(), width),
        dim(
            names.contains(current)
                ? current + " · " + about(schema, current)
                : Columns.summary(tool.description()),
            width));
  }

  private String dim(String text, int width) {
    return "  " + screen.palette().dim(Width.cut(ControlCharacters.oneLine(text), width));
  }
}
