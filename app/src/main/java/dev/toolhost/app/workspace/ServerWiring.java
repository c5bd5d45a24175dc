package dev.toolhost.app.workspace;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.mcp.client.ServerConfig;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Hands the servers of one reading of the settings to the MCP client. */
final class ServerWiring {
  private ServerWiring() {}

  static void apply(Configuration configuration, McpServers mcp, ProcessStarter processes) {
    Settings settings = configuration.settings();
    List<ServerConfig> servers = new ArrayList<>();
    for (ServerEntry entry : settings.servers()) {
      servers.add(config(entry, settings));
    }
    mcp.configure(
        servers,
        server ->
            configuration
                .sandbox()
                .forServer(
                    server.name(),
                    server.sandbox().isMissingNode() ? null : server.sandbox(),
                    processes),
        settings.secrets()::redact);
  }

  private static ServerConfig config(ServerEntry entry, Settings settings) {
    String problem = entry.problem();
    if (problem != null && !entry.isDisabled()) {
      return ServerConfig.unusable(entry.name(), ErrorKind.SETTINGS, problem);
    }
    try {
      return ServerConfig.parse(
          entry.name(),
          entry.expanded(),
          new ServerConfig.Defaults(
              settings.projectRoot(), settings.workingDirectories(), settings.environment()));
    } catch (ToolException e) {
      return ServerConfig.unusable(
          entry.name(),
          ErrorKind.SETTINGS,
          settings.secrets().redact(e.getMessage())
              + " It is set in "
              + entry.source().label()
              + ".");
    }
  }
}
