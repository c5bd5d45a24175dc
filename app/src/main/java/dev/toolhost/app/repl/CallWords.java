package dev.toolhost.app.repl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.TextInputs;
import dev.toolhost.app.cli.ToolArguments;
import dev.toolhost.runtime.registry.SchemaView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The words after a tool's name, matched to its parameters. */
record CallWords(JsonNode parameters, List<Statement.Word> words) {
  /**
   * The parameter that a word names. Quotes make {@code "a=1"} a plain value, unless {@code a} is a
   * parameter.
   */
  Optional<String> keyOf(Statement.Word word) {
    SchemaView schema = SchemaView.of(parameters);
    return ToolArguments.keyOf(word.text(), schema)
        .filter(
            key -> word.text().indexOf('=') < word.bare() || schema.propertyNames().contains(key));
  }

  /** For each word, the parameter that it fills; empty for JSON, and for a value too many. */
  List<String> filled(Set<String> alreadyGiven) {
    List<String> open = ToolArguments.positional(SchemaView.of(parameters));
    open.removeAll(alreadyGiven);
    words.forEach(word -> keyOf(word).ifPresent(open::remove));
    List<String> names = new ArrayList<>();
    for (Statement.Word word : words) {
      names.add(keyOf(word).orElseGet(() -> isInput(word) || open.isEmpty() ? "" : open.remove(0)));
    }
    return names;
  }

  ObjectNode input(TextInputs files) throws ToolException {
    boolean hasJson = !words.isEmpty() && isInput(words.get(0));
    ObjectNode base =
        hasJson ? TextInputs.parseObject(words.get(0).text(), "The JSON") : Json.object();
    List<String> names =
        filled(base.propertyStream().map(Map.Entry::getKey).collect(Collectors.toSet()));
    List<String> named = new ArrayList<>();
    for (int i = hasJson ? 1 : 0; i < words.size(); i++) {
      Statement.Word word = words.get(i);
      if (names.get(i).isEmpty()) {
        throw Options.usage(
            "\""
                + word.text()
                + "\" names no parameter. Quote a value that has spaces, or write key=value with one of: "
                + String.join(", ", SchemaView.of(parameters).propertyNames()));
      }
      named.add(keyOf(word).isPresent() ? word.text() : names.get(i) + "=" + word.text());
    }
    return new ToolArguments(parameters, files).parse(base, named);
  }

  private boolean isInput(Statement.Word word) {
    return word.isObject() && word.equals(words.get(0));
  }
}
