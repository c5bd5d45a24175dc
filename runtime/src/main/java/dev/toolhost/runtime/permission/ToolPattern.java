package dev.toolhost.runtime.permission;

import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.glob.Wildcard;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tool name of a rule.
 *
 * @param name with MCP names in their listed spelling
 * @param server the configured server that the name starts with, if there is one
 */
record ToolPattern(String name, @Nullable String server) {
  private static final String SEPARATOR = "__";

  static ToolPattern of(String written, List<String> servers) {
    if (!written.startsWith(McpOrigin.PREFIX)) {
      return new ToolPattern(written, null);
    }
    List<String> pieces = new ArrayList<>();
    for (String piece : written.split("\\*", -1)) {
      pieces.add(McpOrigin.normalize(piece));
    }
    String name = String.join("*", pieces);
    String longest = null;
    for (String server : servers) {
      if (name.startsWith(prefix(server))
          && (longest == null || server.length() > longest.length())) {
        longest = server;
      }
    }
    return new ToolPattern(name, longest);
  }

  boolean isMcp() {
    return name.startsWith(McpOrigin.PREFIX);
  }

  /** Whether a wildcard lets this reach the tools of more than one server, or several others. */
  boolean isOpenEnded() {
    int star = name.indexOf('*');
    int separator = isMcp() ? name.indexOf(SEPARATOR, McpOrigin.PREFIX.length()) : -1;
    return star >= 0 && (separator < 0 || star < separator);
  }

  /**
   * Whether this names the tool.
   *
   * @param generous take every reading of a name that a double underscore makes ambiguous
   */
  boolean matches(String tool, @Nullable McpOrigin origin, boolean generous) {
    if (name.equals(tool)) {
      return true;
    }
    if (origin == null) {
      return Wildcard.matches(name, tool);
    }
    if (isOpenEnded()) {
      return Wildcard.matches(name, origin.fullName());
    }
    if (!isMcp() || (!generous && server != null && !server.equals(origin.server()))) {
      return false;
    }
    String prefix = prefix(origin.server());
    if (name.startsWith(prefix)) {
      return Wildcard.matches(name.substring(prefix.length()), McpOrigin.normalize(origin.name()));
    }
    return prefix.equals(name + SEPARATOR)
        && (generous || !McpOrigin.normalize(origin.server()).contains(SEPARATOR));
  }

  boolean namesWholeServer(String serverName) {
    String prefix = prefix(serverName);
    return prefix.equals(name + SEPARATOR)
        || name.equals(prefix + "*")
        || (isOpenEnded() && name.endsWith("*") && Wildcard.matches(name, prefix));
  }

  private static String prefix(String server) {
    return McpOrigin.PREFIX + McpOrigin.normalize(server) + SEPARATOR;
  }
}
