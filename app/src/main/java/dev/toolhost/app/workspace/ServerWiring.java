package dev.toolhost.app.workspace;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.mcp.client.ServerConfig;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.settings.RuleText;
import dev.toolhost.runtime.settings.Section;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Hands the servers of one reading of the settings to the MCP client. */
final class ServerWiring {
  private ServerWiring() {}

  static void apply(Configuration configuration, McpServers mcp, ProcessStarter processes) {
    configure(mcp, servers(configuration.settings()), configuration, processes);
  }

  static List<ServerConfig> servers(Settings settings) {
    List<ServerConfig> servers = new ArrayList<>();
    for (ServerEntry entry : settings.servers()) {
      servers.add(config(entry, settings));
    }
    return servers;
  }

  static void configure(
      McpServers mcp,
      List<ServerConfig> servers,
      Configuration configuration,
      ProcessStarter processes) {
    mcp.configure(
        servers,
        server ->
            configuration
                .sandbox()
                .forServer(
                    server.name(),
                    server.sandbox().isMissingNode() ? null : server.sandbox(),
                    processes),
        configuration.settings().secrets()::redact);
  }

  /**
   * A server's sandbox also follows from settings outside its entry. With those put in, equal
   * entries mean equal confinement, and a server is restarted when its confinement changes.
   */
  private static ObjectNode withConfinement(ObjectNode entry, Settings settings) {
    if (!entry.hasNonNull("sandbox")) {
      return entry;
    }
    ObjectNode whole = entry.deepCopy();
    ArrayNode confinement = whole.putArray("confinement");
    for (RuleText rule : settings.rules()) {
      if (rule.effect() == Permission.DENY) {
        confinement.add(rule.text()).add(rule.source().base().toString());
      }
    }
    for (Section section : settings.sections("sandbox")) {
      confinement.add(section.value()).add(section.source().base().toString());
    }
    confinement.add(settings.workingDirectories().toString());
    confinement.add(settings.candidateFiles().toString());
    return whole;
  }

  private static ServerConfig config(ServerEntry entry, Settings settings) {
    String problem = entry.problem();
    if (problem != null && !entry.isDisabled()) {
      return ServerConfig.unusable(entry.name(), ErrorKind.SETTINGS, problem);
    }
    try {
      return ServerConfig.parse(
          entry.name(),
          withConfinement(entry.expanded(), settings),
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
