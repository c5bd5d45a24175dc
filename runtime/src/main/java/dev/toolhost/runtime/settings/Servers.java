package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Merges the MCP server entries of the files in force. */
final class Servers {
  static final List<String> KEYS = List.of("mcpServers", "servers");

  private final Layout layout;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final List<String> warnings;

  Servers(Layout layout, Map<String, String> environment, Secrets secrets, List<String> warnings) {
    this.layout = layout;
    this.environment = environment;
    this.secrets = secrets;
    this.warnings = warnings;
  }

  /** For each name, the first file that has it wins whole. */
  List<ServerEntry> merge(List<SettingsFile> files) {
    Set<String> switchedOff = new HashSet<>();
    for (SettingsFile file : files) {
      for (JsonNode name : Documents.items(file.root().path("disabledMcpjsonServers"))) {
        switchedOff.add(name.asText());
      }
    }
    Map<String, ServerEntry> servers = new LinkedHashMap<>();
    for (SettingsFile file : files) {
      boolean isServerFile = layout.serverFiles().contains(file.path());
      for (Map.Entry<String, JsonNode> server : file.servers().entrySet()) {
        String name = server.getKey();
        if (!servers.containsKey(name)) {
          servers.put(
              name,
              entry(
                  name,
                  server.getValue(),
                  file.source(),
                  isServerFile && switchedOff.contains(name)));
        }
      }
    }
    markCollisions(servers);
    return List.copyOf(servers.values());
  }

  private ServerEntry entry(String name, JsonNode value, Source source, boolean switchedOff) {
    String where = "Server \"" + name + "\" in " + source.label();
    if (!(value instanceof ObjectNode written)) {
      String problem = where + " must be an object with a command or a url.";
      warnings.add(problem);
      return new ServerEntry(name, Json.object(), Json.object(), source, problem);
    }
    Expansion expansion = new Expansion(layout, environment, secrets);
    ObjectNode expanded = expansion.object(written);
    if (switchedOff) {
      expanded.put("disabled", true);
    }
    if (written.path("sandboxEnabled").asBoolean() && !written.hasNonNull("sandbox")) {
      // VS Code's spelling. Its files load as they are, and must not lose a confinement.
      expanded.put("sandbox", true);
    }
    secrets.addEntries(expanded.path("env"));
    secrets.addEntries(expanded.path("headers"));
    secrets.addEntry("url", expanded.path("url").asText());
    secrets.addEntries(expanded.path("oauth"));
    boolean usable = expansion.problems().isEmpty() || expanded.path("disabled").asBoolean();
    return new ServerEntry(
        name,
        written,
        expanded,
        source,
        usable ? null : where + " cannot start. " + String.join(" ", expansion.problems()));
  }

  private void markCollisions(Map<String, ServerEntry> servers) {
    Map<String, ServerEntry> byPrefix = new HashMap<>();
    for (ServerEntry server : List.copyOf(servers.values())) {
      String prefix = McpOrigin.normalize(server.name());
      ServerEntry other = server.isDisabled() ? null : byPrefix.putIfAbsent(prefix, server);
      if (other != null) {
        String problem =
            "Servers \""
                + other.name()
                + "\" in "
                + other.source().label()
                + " and \""
                + server.name()
                + "\" in "
                + server.source().label()
                + " would both name their tools "
                + McpOrigin.PREFIX
                + prefix
                + "__*. Rename one.";
        warnings.add(problem);
        for (ServerEntry clash : List.of(other, server)) {
          servers.put(
              clash.name(),
              new ServerEntry(
                  clash.name(), clash.written(), clash.expanded(), clash.source(), problem));
        }
      }
    }
  }
}
