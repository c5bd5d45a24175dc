package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.ProcessStarter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Owns servers and their connections. Hosts whose settings for a server are equal share it. */
public final class ServerPool implements AutoCloseable {
  /**
   * What every server needs.
   *
   * @param capabilities what the host's callers may be able to answer
   */
  record Services(Path home, FileStore files, JsonNode capabilities, ExecutorService threads) {}

  private final Services services;
  private final List<Server> servers = new ArrayList<>();
  private final List<CompletableFuture<?>> stopping = new ArrayList<>();

  /** A pool that tells legacy servers that it can answer elicitation, but not sampling. */
  public ServerPool(Path toolhostHome, FileStore files) {
    this(toolhostHome, files, clientCapabilities(false));
  }

  /**
   * A pool that declares these MCP client capabilities to legacy servers, which ask once for the
   * whole connection. A modern server is told, on each call, what that call's caller can answer.
   */
  public ServerPool(Path toolhostHome, FileStore files, JsonNode legacyCapabilities) {
    // Never shut down: its threads are daemons that leave when idle, and a late task is harmless.
    ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("toolhost-mcp"));
    this.services = new Services(toolhostHome, files, legacyCapabilities, threads);
  }

  /** Client capabilities for both modes of elicitation and, if wanted, for sampling. */
  public static ObjectNode clientCapabilities(boolean sampling) {
    ObjectNode capabilities = Json.object();
    ObjectNode elicitation = capabilities.putObject("elicitation");
    elicitation.putObject("form");
    elicitation.putObject("url");
    return sampling ? capabilities.set("sampling", Json.object()) : capabilities;
  }

  Executor threads() {
    return services.threads();
  }

  /**
   * Leases the server with these settings.
   *
   * @param previous the caller's lease for the same name, which it releases afterwards
   */
  synchronized Lease acquire(
      ServerConfig config,
      @Nullable Lease previous,
      ProcessStarter starter,
      UnaryOperator<String> redact,
      ServerListener listener) {
    Lease lease = new Lease(serverFor(config, previous), starter, redact, listener);
    lease.server().leases().add(lease);
    return lease;
  }

  private Server serverFor(ServerConfig config, @Nullable Lease previous) {
    for (Server server : servers) {
      if (server.config().equals(config)) {
        return server;
      }
    }
    Server old = previous == null ? null : previous.server();
    if (old != null && old.leases().size() == 1 && old.config().equalsApartFromRoots(config)) {
      old.changeRoots(config);
      return old;
    }
    Server server = new Server(config, services);
    servers.add(server);
    return server;
  }

  /** Ends leases, stops the servers that nobody else holds, and waits until they are gone. */
  void release(List<Lease> leases) {
    synchronized (this) {
      for (Lease lease : leases) {
        if (lease.server().leases().size() > 1) {
          lease.server().leases().remove(lease);
        } else {
          // The last lease stays on the server, whose last words still need redacting.
          stop(lease.server());
        }
      }
    }
    awaitStopped();
  }

  @Override
  public void close() {
    synchronized (this) {
      for (Server server : List.copyOf(servers)) {
        stop(server);
      }
    }
    awaitStopped();
  }

  private void stop(Server server) {
    if (servers.remove(server) && server.dialer().shut()) {
      stopping.add(CompletableFuture.runAsync(server.dialer()::close, services.threads()));
    }
  }

  /** An interrupt does not cut this short: the host would go on to kill servers that are saving. */
  private void awaitStopped() {
    List<CompletableFuture<?>> pending;
    synchronized (this) {
      stopping.removeIf(CompletableFuture::isDone);
      pending = List.copyOf(stopping);
    }
    for (CompletableFuture<?> stop : pending) {
      stop.join();
    }
  }
}
