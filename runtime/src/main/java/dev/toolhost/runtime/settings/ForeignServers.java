package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Knows where other programs keep their MCP servers. */
final class ForeignServers {
  /** {@code sandbox} is what VS Code denies to all of a file's confined servers. */
  record Group(JsonNode entries, JsonNode sandbox, Path file, Scope scope) {}

  private final Layout layout;
  private final SettingsRequest request;

  ForeignServers(Layout layout) {
    this.layout = layout;
    this.request = layout.request();
  }

  /** The project's entries come before the user's. */
  List<Group> read(String from) throws ToolException {
    Map<Path, Scope> places = places(from);
    List<Group> groups = new ArrayList<>();
    for (Map.Entry<Path, Scope> place : places.entrySet()) {
      Path file = place.getKey();
      if (!Files.exists(file)) {
        continue;
      }
      JsonNode root = Documents.read(file);
      groups.add(
          new Group(
              root.path("projects").path(layout.root().toString()).path("mcpServers"),
              root.path("sandbox"),
              file,
              Scope.LOCAL));
      for (JsonNode entries :
          List.of(
              root.path("mcpServers"),
              root.path("servers"),
              root.path("mcp").path("servers"),
              root.path("mcp.servers"))) {
        groups.add(new Group(entries, root.path("sandbox"), file, place.getValue()));
      }
    }
    groups.removeIf(group -> group.entries().properties().isEmpty());
    if (groups.isEmpty()) {
      throw new ToolException(
          ErrorKind.USAGE,
          "Found no MCP servers in "
              + places.keySet().stream().map(Path::toString).collect(Collectors.joining(" or "))
              + ". Name claude, claude-desktop, cursor, vscode, or a file that has mcpServers.");
    }
    return groups;
  }

  private Map<Path, Scope> places(String from) {
    Map<Path, Scope> places = new LinkedHashMap<>();
    switch (from) {
      case "claude" ->
          places.put(folder("CLAUDE_CONFIG_DIR", "").resolve(".claude.json"), Scope.USER);
      case "claude-desktop" -> addApplicationFile("Claude/claude_desktop_config.json", places);
      case "cursor" -> {
        places.put(layout.root().resolve(".cursor/mcp.json"), Scope.LOCAL);
        places.put(request.userHome().resolve(".cursor/mcp.json"), Scope.USER);
      }
      case "vscode" -> {
        places.put(layout.root().resolve(".vscode/mcp.json"), Scope.LOCAL);
        addApplicationFile("Code/User/mcp.json", places);
        addApplicationFile("Code/User/settings.json", places);
      }
      default -> places.put(request.resolve(request.workingDirectory(), from), Scope.LOCAL);
    }
    return places;
  }

  /** Where Linux, macOS and Windows keep it. */
  private void addApplicationFile(String file, Map<Path, Scope> places) {
    for (Path folder :
        List.of(
            folder("XDG_CONFIG_HOME", ".config"),
            request.userHome().resolve("Library/Application Support"),
            folder("APPDATA", "AppData/Roaming"))) {
      places.put(folder.resolve(file), Scope.USER);
    }
  }

  private Path folder(String variable, String underHome) {
    String set = request.environment().getOrDefault(variable, "");
    return request.userHome().resolve(set.isEmpty() ? underHome : set);
  }
}
