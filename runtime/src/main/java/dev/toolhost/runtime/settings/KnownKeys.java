package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reports keys that do nothing, since one may be a slip of the pen for a key that guards something.
 */
final class KnownKeys {
  private static final List<String> OBJECTS =
      List.of("mcpServers", "servers", "permissions", "env");
  private static final Set<String> TOP_LEVEL =
      Set.of(
          "$schema",
          "mcpServers",
          "servers",
          "permissions",
          "env",
          "hooks",
          "disableAllHooks",
          "sandbox",
          "audit",
          "daemon",
          "disabledMcpjsonServers");
  private static final Set<String> PERMISSIONS =
      Set.of(
          "allow",
          "ask",
          "deny",
          "defaultMode",
          "additionalDirectories",
          "disableBypassPermissionsMode");

  /** Keys in other programs' files that concern a model or an editor, and so are no loss here. */
  private static final Set<String> NOT_FOR_US =
      Set.of(
          "inputs",
          "model",
          "theme",
          "statusLine",
          "outputStyle",
          "language",
          "attribution",
          "includeCoAuthoredBy",
          "cleanupPeriodDays",
          "apiKeyHelper",
          "alwaysThinkingEnabled",
          "effortLevel",
          "enabledPlugins",
          "extraKnownMarketplaces",
          "enableAllProjectMcpServers",
          "enabledMcpjsonServers",
          "disableAutoMode");

  private KnownKeys() {}

  static void check(SettingsFile file, List<String> warnings) {
    List<String> unknown = new ArrayList<>();
    collect(file.root(), TOP_LEVEL, "", unknown);
    collect(file.root().path("permissions"), PERMISSIONS, "permissions.", unknown);
    if (!unknown.isEmpty()) {
      warnings.add(
          file.path()
              + " has keys that toolhost does not know and ignores: "
              + String.join(", ", unknown)
              + ".");
    }
    for (String key : OBJECTS) {
      if (file.root().hasNonNull(key) && !file.root().path(key).isObject()) {
        warnings.add("\"" + key + "\" in " + file.path() + " is ignored: it must be an object.");
      }
    }
  }

  private static void collect(
      JsonNode object, Set<String> known, String prefix, List<String> unknown) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!known.contains(field.getKey()) && !NOT_FOR_US.contains(field.getKey())) {
        unknown.add(Json.text(TextNode.valueOf(prefix + field.getKey())));
      }
    }
  }
}
