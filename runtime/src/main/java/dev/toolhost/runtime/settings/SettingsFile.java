package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ToolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One settings file as it was read, so that what is trusted is exactly what is applied. */
record SettingsFile(Source source, Path path, ByteBuffer content, JsonNode root) {
  static SettingsFile read(Scope scope, Path path, Path base) throws ToolException {
    return of(new Source(scope, path, base), path, Documents.bytes(path));
  }

  static SettingsFile of(Source source, Path path, byte[] content) throws ToolException {
    JsonNode root = Documents.parse(Documents.text(content, path), path);
    if (!root.isObject() && !root.isMissingNode()) {
      throw Documents.error(
          path.toString(), 1, 1, "settings must be an object, such as {\"permissions\": {}}.");
    }
    return new SettingsFile(source, path, ByteBuffer.wrap(content).asReadOnlyBuffer(), root);
  }

  /** Reads a {@code settings.json} in a project's root; null if it is some other program's. */
  static @Nullable SettingsFile readIfOurs(Path path, Path base) throws ToolException {
    byte[] content;
    try {
      content = Documents.bytes(path);
    } catch (ToolException unreadable) {
      return null;
    }
    // Without its NULs, so that our file saved as UTF-16 gets an error and is not passed over.
    String text = new String(content, StandardCharsets.UTF_8).replace("\0", "");
    if (!namesKey(text, "mcpServers") && !namesKey(text, "permissions")) {
      return null;
    }
    JsonNode root = Documents.parse(Documents.text(content, path), path);
    return root.has("mcpServers") || root.has("permissions")
        ? new SettingsFile(
            new Source(Scope.PROJECT, path, base),
            path,
            ByteBuffer.wrap(content).asReadOnlyBuffer(),
            root)
        : null;
  }

  private static boolean namesKey(String text, String key) {
    return text.contains('"' + key + '"')
        || text.contains('\'' + key + '\'')
        || text.contains(key + '”')
        || text.contains(key + ':')
        || text.contains(key + " :");
  }

  /** Whether there are hooks or a sandbox, which apply only with trust. */
  boolean hasGuards() {
    JsonNode sandbox = root.path("sandbox");
    return !root.path("hooks").isEmpty() || !sandbox.isEmpty() || sandbox.asBoolean();
  }

  /** The same content, from a project that encloses the one in use. */
  SettingsFile asEnclosing() {
    return new SettingsFile(new Source(Scope.ENCLOSING, path, source.base()), path, content, root);
  }

  /** The file's server entries, under either of the keys that editors use. */
  Map<String, JsonNode> servers() {
    Map<String, JsonNode> servers = new LinkedHashMap<>();
    for (String key : Servers.KEYS) {
      for (Map.Entry<String, JsonNode> entry : root.path(key).properties()) {
        servers.putIfAbsent(entry.getKey(), entry.getValue());
      }
    }
    return servers;
  }
}
