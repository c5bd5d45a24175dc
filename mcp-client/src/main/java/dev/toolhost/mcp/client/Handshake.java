package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.mcp.transport.Fault;
import dev.toolhost.mcp.transport.Transport;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The two ways to greet a server, on a connection that may be dialled again. For one attempt. */
final class Handshake {
  private static final Duration ROOTS_PATIENCE = Duration.ofMillis(500);
  private static final Duration ROOTS_SETTLING = Duration.ofMillis(100);

  private final ServerConfig config;
  private final Dialer dialer;
  private final ServerLog log;
  private final long deadline;
  private Connection connection;
  private boolean probed;

  /** Dials at once: the server starts while the rest is prepared. */
  Handshake(ServerConfig config, Dialer dialer, ServerLog log) throws ToolException {
    this.config = config;
    this.dialer = dialer;
    this.log = log;
    this.deadline = System.nanoTime() + config.timeouts().startup().toNanos();
    this.connection = dialer.dial(config.isDeclaredOldSse());
  }

  Connection connection() {
    return connection;
  }

  /** Whether the server at the other end of this connection was sent a probe. */
  boolean hasProbed() {
    return probed;
  }

  /** Sends the modern greeting. */
  Exchange probe() {
    probed = true;
    connection.settle(Connection.Terms.proposed(Revision.LATEST));
    return connection.send(Outgoing.internal("server/discover", Json.object(), remaining()));
  }

  /** Takes the terms of a probe's result. */
  void accept(Revision revision, JsonNode discovered) {
    connection.settle(new Connection.Terms(revision, discovered.path("capabilities")));
  }

  /** Opens a legacy session. */
  void initialize(Revision proposed) throws ToolException, InterruptedException {
    connection.settle(Connection.Terms.proposed(proposed));
    ObjectNode params = Json.object().put("protocolVersion", proposed.id());
    params.set("capabilities", connection.capabilities(null));
    params.set("clientInfo", Meta.implementation());
    JsonNode result = await(connection.send(Outgoing.internal("initialize", params, remaining())));
    Revision agreed = shared(Json.array().add(result.path("protocolVersion").asText()));
    // Whatever date it names, a server that took initialize is in a legacy session.
    Revision revision = agreed.isModern() ? proposed : agreed;
    connection.settle(new Connection.Terms(revision, result.path("capabilities")));
    Transport transport = connection.transport();
    transport.agree(revision);
    transport
        .post(new Message.Notification("notifications/initialized", Json.object()))
        .await(remaining().toNanos(), TimeUnit.NANOSECONDS);
    transport.listen();
    awaitRoots();
  }

  /**
   * A server applies roots in its own time and never says when, so a first call could beat them.
   */
  private void awaitRoots() throws InterruptedException {
    if (config.roots() != null
        && connection.rootsSent().await(ROOTS_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
      Thread.sleep(ROOTS_SETTLING.toMillis());
    }
  }

  JsonNode await(Exchange exchange) throws ToolException, InterruptedException {
    try {
      return exchange.await();
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.TIMEOUT) {
        throw e;
      }
      throw log.failure(
          new Fault.Broken(
              "did not answer within "
                  + config.timeouts().startup().toMillis()
                  + " ms of starting. To wait longer, set \"startupTimeout\" (in milliseconds) in its entry"));
    }
  }

  Revision shared(JsonNode supported) throws ToolException {
    return Revision.newestOf(supported)
        .orElseThrow(
            () ->
                log.failure(
                    new Fault.Broken(
                        "speaks MCP "
                            + supported
                            + ", but toolhost speaks only "
                            + Revision.ids())));
  }

  void redial(boolean oldSse) throws ToolException {
    connection.close();
    probed = false;
    connection = dialer.dial(oldSse);
  }

  Duration remaining() {
    return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
  }
}
