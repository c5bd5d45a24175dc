package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rewrites another program's server entry in toolhost's spelling. */
final class ForeignEntry {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^${}]+)}");
  private static final Set<String> HTTP_TYPES =
      Set.of("streamable-http", "streamableHttp", "streamable_http");
  private static final Map<String, String> LEFT_OUT =
      Map.of(
          "envFile", "Put its variables under env, as ${NAME}.",
          "headersHelper", "Put the headers under headers, as ${NAME}.",
          "autoApprove", "Add allow rules for the tools that may run unasked.",
          "alwaysAllow", "Add allow rules for the tools that may run unasked.");

  private static final List<String> SHARED_DENIALS =
      List.of("/filesystem/denyRead", "/filesystem/denyWrite", "/network/deniedDomains");

  private final Path projectRoot;
  private final Set<String> notes = new LinkedHashSet<>();
  private final ObjectNode entry;

  ForeignEntry(JsonNode foreign, JsonNode sharedSandbox, Path projectRoot) {
    this.projectRoot = projectRoot;
    this.entry = convert(foreign) instanceof ObjectNode object ? object : Json.object();
    for (String key : List.of("serverUrl", "httpUrl")) {
      if (entry.has(key)) {
        entry.putIfAbsent("url", entry.remove(key));
      }
    }
    if (HTTP_TYPES.contains(entry.path("type").asText())) {
      entry.put("type", "http");
    }
    JsonNode confined = entry.remove("sandboxEnabled");
    if (confined != null && confined.asBoolean()) {
      confine(convert(sharedSandbox));
    } else if (confined != null) {
      entry.remove("sandbox");
    }
    new TreeMap<>(LEFT_OUT)
        .forEach(
            (key, advice) -> {
              if (entry.remove(key) != null) {
                notes.add(key + " is left out. " + advice);
              }
            });
  }

  private void confine(JsonNode shared) {
    ObjectNode sandbox =
        entry.path("sandbox") instanceof ObjectNode own ? own : entry.putObject("sandbox");
    sandbox.put("enabled", true);
    for (String list : SHARED_DENIALS) {
      for (JsonNode denied : Documents.items(shared.at(list))) {
        sandbox.withArray(JsonPointer.compile(list), JsonNode.OverwriteMode.ALL, false).add(denied);
      }
    }
    notes.add(
        "It runs in toolhost's sandbox, which needs Linux and bubblewrap, and lets it write in the working directories.");
  }

  ObjectNode entry() {
    return entry;
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  /** Why it cannot be copied; null if it can. */
  @Nullable String obstacle() {
    if (!entry.path("command").isTextual() && !entry.path("url").isTextual()) {
      return "it has no command and no url";
    }
    boolean known =
        !entry.has("type") || List.of("stdio", "http", "sse").contains(entry.path("type").asText());
    return known ? null : "toolhost has no transport of type " + Json.text(entry.path("type"));
  }

  private JsonNode convert(JsonNode value) {
    if (value.isObject()) {
      ObjectNode object = Json.object();
      value.properties().stream()
          .filter(field -> !field.getValue().isNull())
          .forEach(field -> object.set(field.getKey(), convert(field.getValue())));
      return object;
    }
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(this::convert).toList());
    }
    return value.isTextual()
        ? TextNode.valueOf(
            PLACEHOLDER
                .matcher(value.asText())
                .replaceAll(found -> Matcher.quoteReplacement(placeholder(found.group(1)))))
        : value;
  }

  private String placeholder(String inside) {
    if (inside.startsWith("input:")) {
      String variable = Expansion.variableForInput(inside.substring("input:".length()));
      notes.add("Set the environment variable " + variable + ", which replaces a prompt.");
      return "${" + variable + "}";
    }
    return switch (inside) {
      case "pathSeparator", "/" -> projectRoot.getFileSystem().getSeparator();
      case "workspaceFolderBasename" -> String.valueOf(projectRoot.getFileName());
      default ->
          "${" + (inside.startsWith("env:") ? inside.substring("env:".length()) : inside) + "}";
    };
  }
}
