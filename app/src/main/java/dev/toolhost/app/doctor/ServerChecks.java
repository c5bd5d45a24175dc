package dev.toolhost.app.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.app.render.Counted;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.mcp.client.ServerListener;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.registry.NearMiss;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts the servers, all at once, and times each. */
final class ServerChecks {
  private static final String AREA = "servers";
  private static final long SLOW_MILLIS = 10_000;

  private ServerChecks() {}

  static List<ServerStatus> run(Settings settings, McpServers mcp, Report report)
      throws InterruptedException {
    long start = System.nanoTime();
    List<String> running = connected(mcp);
    Map<String, Long> readyAt = new ConcurrentHashMap<>();
    Runnable removeListener =
        mcp.addListener(
            new ServerListener() {
              @Override
              public void stateChanged(String server) {
                connected(mcp).forEach(name -> readyAt.putIfAbsent(name, System.nanoTime()));
              }
            });
    List<ServerStatus> servers;
    try {
      servers = mcp.check();
    } finally {
      removeListener.run();
    }
    long end = System.nanoTime();
    if (servers.isEmpty()) {
      report.ok(AREA, "None is in force.");
    }
    for (ServerStatus server : servers) {
      long millis = TimeUnit.NANOSECONDS.toMillis(readyAt.getOrDefault(server.name(), end) - start);
      describe(server, running.contains(server.name()) ? null : millis, report);
    }
    unknownKeys(settings, report);
    return servers;
  }

  private static List<String> connected(McpServers mcp) {
    return mcp.status().stream()
        .filter(server -> server.state() == ServerStatus.State.CONNECTED)
        .map(ServerStatus::name)
        .toList();
  }

  private static void describe(ServerStatus server, @Nullable Long startMillis, Report report) {
    String name = server.name();
    String problem = Objects.requireNonNullElse(server.problem(), name + " did not connect.");
    switch (server.state()) {
      case DISABLED -> report.ok(AREA, name + " is disabled.");
      case NEEDS_LOGIN -> report.problem(AREA, problem, "Run: toolhost mcp login " + name);
      case CONNECTED -> describeConnected(server, startMillis, report);
      default ->
          report.problem(
              AREA,
              problem,
              "Correct the entry of "
                  + name
                  + " (toolhost mcp list names its file), or set \"disabled\": true in it.");
    }
  }

  private static void describeConnected(
      ServerStatus server, @Nullable Long startMillis, Report report) {
    Integer tools = server.tools();
    String message =
        server.name()
            + (startMillis == null ? " was already running" : " started in " + startMillis + " ms")
            + ": "
            + (tools == null ? "no list of tools" : Counted.of(tools, "tool"))
            + ", "
            + server.transport()
            + ", MCP "
            + server.revision();
    if (tools == null) {
      report.problem(AREA, message, "See why with: toolhost tools --refresh");
    } else if (startMillis != null && startMillis > SLOW_MILLIS) {
      report.warning(
          AREA,
          message,
          "Install it rather than download it at each start, or keep it running with: toolhost daemon start");
    } else {
      report.ok(AREA, message);
    }
  }

  /** Other programs' keys are passed over when an entry loads, and so is a misspelt one of ours. */
  private static void unknownKeys(Settings settings, Report report) {
    List<String> known = new ArrayList<>();
    SettingsSchema.read()
        .at("/definitions/server/properties")
        .fieldNames()
        .forEachRemaining(known::add);
    for (ServerEntry server : settings.servers()) {
      for (Map.Entry<String, JsonNode> field : server.written().properties()) {
        String key = field.getKey();
        if (!known.contains(key)) {
          report.warning(
              AREA,
              "Server "
                  + server
                  + " has the key \""
                  + key
                  + "\", which does nothing."
                  + NearMiss.hint(key, known),
              "Correct or remove it.");
        }
      }
    }
  }
}
