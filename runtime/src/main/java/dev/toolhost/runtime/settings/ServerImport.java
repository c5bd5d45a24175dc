package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The MCP servers of another program, converted to toolhost's entries.
 *
 * @param skipped a sentence for each entry that cannot or need not be copied
 */
public record ServerImport(List<Server> servers, List<String> skipped) {
  /**
   * One server to copy.
   *
   * @param entry may hold secrets: show {@link #preview} instead
   * @param scope {@code LOCAL} if it belonged to this project, else {@code USER}; neither is shared
   *     through git
   * @param notes what the user must do, or know, for it to work
   */
  public record Server(String name, ObjectNode entry, Path file, Scope scope, List<String> notes) {
    /** The entry on one line, without secrets. */
    public String preview() {
      return Json.text(Secrets.mask(entry));
    }

    @Override
    public String toString() {
      return name + " " + preview();
    }
  }

  /**
   * Reads {@code claude}, {@code claude-desktop}, {@code cursor}, {@code vscode} or a file, and
   * changes nothing.
   */
  public static ServerImport find(String from, Settings settings) throws ToolException {
    Map<String, Path> taken = new HashMap<>();
    for (SettingsFile file : settings.files()) {
      file.servers()
          .keySet()
          .forEach(name -> taken.putIfAbsent(McpOrigin.normalize(name), file.path()));
    }
    List<Server> servers = new ArrayList<>();
    List<String> skipped = new ArrayList<>();
    for (ForeignServers.Group group : new ForeignServers(settings.layout()).read(from)) {
      for (Map.Entry<String, JsonNode> found : group.entries().properties()) {
        String name = found.getKey().replaceAll("[^A-Za-z0-9_-]+", "-");
        String where = Json.text(TextNode.valueOf(found.getKey())) + " in " + group.file();
        ForeignEntry converted =
            new ForeignEntry(found.getValue(), group.sandbox(), settings.projectRoot());
        String obstacle = name.isEmpty() ? "it has no name" : converted.obstacle();
        Path other =
            obstacle == null ? taken.putIfAbsent(McpOrigin.normalize(name), group.file()) : null;
        if (obstacle != null || other != null) {
          skipped.add(
              where
                  + ": "
                  + (other == null ? obstacle : other + " already has a server of that name")
                  + ".");
        } else {
          servers.add(
              new Server(name, converted.entry(), group.file(), group.scope(), converted.notes()));
        }
      }
    }
    return new ServerImport(List.copyOf(servers), List.copyOf(skipped));
  }

  /** Saves each server in the given scope, or in its own, and returns the files changed. */
  public Set<Path> copy(SettingsEditor editor, @Nullable Scope scope)
      throws ToolException, InterruptedException {
    Set<Path> changed = new LinkedHashSet<>();
    for (Server server : servers) {
      changed.add(
          editor.addServer(
              Objects.requireNonNullElse(scope, server.scope()), server.name(), server.entry()));
    }
    return changed;
  }
}
