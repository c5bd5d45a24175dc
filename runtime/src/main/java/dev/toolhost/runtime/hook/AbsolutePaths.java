package dev.toolhost.runtime.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.permission.Subject;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Gives hooks absolute paths, so that a script's test for {@code /etc/} cannot be passed by {@code
 * ../../etc/}. A field is a path if its name says so and the call declares an access there.
 */
final class AbsolutePaths {
  private static final List<String> NAMES =
      List.of("path", "file", "dir", "folder", "database", "target", "dest");

  private AbsolutePaths() {}

  static JsonNode in(Subject call, Function<String, Path> resolve) {
    if (!call.input().isObject()) {
      return call.input();
    }
    ObjectNode input = Json.object();
    for (Map.Entry<String, JsonNode> field : call.input().properties()) {
      boolean isNamed = NAMES.stream().anyMatch(field.getKey().toLowerCase(Locale.ROOT)::contains);
      input.set(
          field.getKey(), isNamed ? absolute(field.getValue(), call, resolve) : field.getValue());
    }
    return input;
  }

  private static JsonNode absolute(JsonNode value, Subject call, Function<String, Path> resolve) {
    if (value.isArray()) {
      return Json.array()
          .addAll(value.valueStream().map(item -> absolute(item, call, resolve)).toList());
    }
    String text = value.asText();
    if (!value.isTextual() || text.length() > Policy.LONGEST_PATH || text.indexOf('\0') >= 0) {
      return value;
    }
    Path path = resolve.apply(text);
    for (Access access : call.accesses()) {
      if ((access instanceof Access.Read read && read.path().startsWith(path))
          || (access instanceof Access.Write write && write.path().startsWith(path))) {
        return TextNode.valueOf(path.toString());
      }
    }
    return value;
  }
}
