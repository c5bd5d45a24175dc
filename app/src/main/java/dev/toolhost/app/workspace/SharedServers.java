package dev.toolhost.app.workspace;

import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.mcp.client.ServerConfig;
import dev.toolhost.mcp.client.ServerPool;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.file.SafeFiles;
import dev.toolhost.runtime.process.Processes;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** MCP servers that keep running after the workspace that started them, for later ones to use. */
public final class SharedServers implements AutoCloseable {
  /** Callers whose environments always differ would otherwise leave one process each. */
  private static final int MOST_OF_ONE_NAME = 8;

  /** A hold on one server, and the settings under which it was last of use. */
  private record Hold(McpServers lease, Settings settings, long usedAtNanos) {}

  private final Processes processes = new Processes();
  private final ServerPool pool;

  /** The least recently used first. */
  private final Map<ServerConfig, Hold> holds = new LinkedHashMap<>();

  public SharedServers(Path toolhostHome) {
    pool = new ServerPool(toolhostHome, new SafeFiles(toolhostHome));
  }

  ServerPool pool() {
    return pool;
  }

  ProcessStarter processes() {
    return processes;
  }

  /** Keeps those of a closing workspace's servers that are running, and forgets failed ones. */
  synchronized void keep(Configuration configuration, McpServers closing) {
    Set<String> running = new HashSet<>();
    for (ServerStatus status : closing.status()) {
      if (isRunning(status)) {
        running.add(status.name());
      }
    }
    for (ServerConfig server : ServerWiring.servers(configuration.settings())) {
      Hold old = holds.remove(server);
      if (running.contains(server.name())) {
        McpServers lease = new McpServers(pool);
        ServerWiring.configure(lease, List.of(server), configuration, processes);
        holds.put(server, new Hold(lease, configuration.settings(), System.nanoTime()));
        limit(server.name());
      }
      if (old != null) {
        old.lease().close();
      }
    }
  }

  private static boolean isRunning(ServerStatus status) {
    return status.state() == ServerStatus.State.CONNECTED
        || status.state() == ServerStatus.State.STARTING;
  }

  private void limit(String name) {
    List<ServerConfig> namesakes = new ArrayList<>(holds.keySet());
    namesakes.removeIf(server -> !server.name().equals(name));
    if (namesakes.size() > MOST_OF_ONE_NAME) {
      Objects.requireNonNull(holds.remove(namesakes.get(0))).lease().close();
    }
  }

  /**
   * Stops the servers that settings or trust no longer give as they were started, and those whose
   * callers have been away for this long. One that is in a call stops when that call ends.
   */
  public synchronized void prune(Duration idle) {
    Map<Settings, Settings> reread = new HashMap<>();
    for (Map.Entry<ServerConfig, Hold> entry : List.copyOf(holds.entrySet())) {
      Hold hold = entry.getValue();
      Settings now = reread.computeIfAbsent(hold.settings(), SharedServers::current);
      boolean wanted =
          now.equals(hold.settings()) || ServerWiring.servers(now).contains(entry.getKey());
      if (wanted && System.nanoTime() - hold.usedAtNanos() < idle.toNanos()) {
        holds.put(entry.getKey(), new Hold(hold.lease(), now, hold.usedAtNanos()));
      } else {
        holds.remove(entry.getKey());
        hold.lease().close();
      }
    }
  }

  private static Settings current(Settings settings) {
    try {
      return settings.isStale() ? Settings.load(settings.request()) : settings;
    } catch (ToolException e) {
      // No call gets past a file that does not load, and a slip in it should not cost any state.
      return settings;
    }
  }

  /** The names of the running servers, once for each instance. */
  public synchronized List<String> running() {
    return holds.values().stream()
        .flatMap(hold -> hold.lease().status().stream())
        .filter(SharedServers::isRunning)
        .map(ServerStatus::name)
        .sorted()
        .toList();
  }

  @Override
  public void close() {
    pool.close();
    processes.close();
  }
}
