package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.mcp.transport.Fault;
import dev.toolhost.mcp.transport.Transport;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Opens a connection, and finds out which revision the server speaks. For one attempt. */
final class Handshake {
  /** How long the probe may go unanswered before {@code initialize} is sent as well. */
  private static final Duration PROBE_PATIENCE = Duration.ofSeconds(2);

  private static final Duration ROOTS_PATIENCE = Duration.ofMillis(500);
  private static final Duration ROOTS_SETTLING = Duration.ofMillis(100);

  private final ServerConfig config;
  private final SavedState saved;
  private final Dialer dialer;
  private final ServerLog log;
  private final long deadline;
  private final boolean isLocal;
  private Connection connection;
  private boolean probed;

  /** Dials at once: the server starts while the rest is prepared. */
  Handshake(ServerConfig config, SavedState saved, Dialer dialer, ServerLog log)
      throws ToolException {
    this.log = log;
    this.config = config;
    this.saved = saved;
    this.dialer = dialer;
    this.deadline = System.nanoTime() + config.timeouts().startup().toNanos();
    this.isLocal = config.endpoint() instanceof Endpoint.Local;
    this.connection = dialer.dial(isDeclaredSse());
  }

  Connection open() throws ToolException, InterruptedException {
    boolean opened = false;
    try {
      saved.remember(negotiate());
      opened = true;
      return connection;
    } catch (RpcException e) {
      throw new ToolException(ErrorKind.UNAVAILABLE, e.getMessage(), e);
    } finally {
      if (!opened) {
        connection.close();
      }
    }
  }

  private boolean isDeclaredSse() {
    return config.endpoint() instanceof Endpoint.Remote remote && remote.oldSse();
  }

  private Era negotiate() throws ToolException, InterruptedException {
    Revision pinned = config.revision();
    if (isDeclaredSse()) {
      initialize(pinned == null || pinned.isModern() ? Revision.LATEST_LEGACY : pinned);
      return Era.OLD_SSE;
    }
    if (pinned != null) {
      return pinned.isModern() ? discover(probe(), false) : legacy(pinned);
    }
    Era last = saved.era();
    if (last == Era.LEGACY || last == Era.OLD_SSE) {
      try {
        return asBefore(last);
      } catch (RpcException | ServerFailure e) {
        if (!isRefusal(e)) {
          forgetEraIfLocal();
          throw e;
        }
        redial(false);
      }
    }
    return detect(last);
  }

  /** An upgraded program may exit on the old handshake, or ignore it, and would do so for ever. */
  private void forgetEraIfLocal() {
    if (isLocal) {
      saved.remember(Era.UNKNOWN);
    }
  }

  private Era asBefore(Era last) throws ToolException, InterruptedException {
    if (last == Era.LEGACY) {
      return legacy(Revision.LATEST_LEGACY);
    }
    redial(true);
    initialize(Revision.LATEST_LEGACY);
    return Era.OLD_SSE;
  }

  /** Whether the server is there and said no, as one of another era would. */
  private static boolean isRefusal(ToolException e) {
    return !(e instanceof ServerFailure failure) || failure.fault() instanceof Fault.Refused;
  }

  private Era detect(Era last) throws ToolException, InterruptedException {
    Exchange probe = probe();
    try {
      JsonNode result = probe.poll(last == Era.MODERN ? remaining() : shorter(PROBE_PATIENCE));
      return result == null ? raceSilentProbe(probe) : adopt(result);
    } catch (RpcException e) {
      if (McpErrors.isModern(e.error())) {
        return renegotiate(e);
      }
    } catch (ServerFailure e) {
      if (isLocal && !(e.fault() instanceof Fault.Broken)) {
        // Some legacy servers exit on a method that they do not know.
        redial(false);
      } else if (!(e.fault() instanceof Fault.Refused)) {
        throw e;
      }
    } finally {
      connection.forget(probe);
    }
    return legacy(Revision.LATEST_LEGACY);
  }

  private Exchange probe() {
    probed = true;
    connection.settle(Connection.Terms.proposed(Revision.LATEST));
    return connection.send(Outgoing.internal("server/discover", Json.object(), remaining()));
  }

  private Era discover(Exchange probe, boolean isRetry) throws ToolException, InterruptedException {
    try {
      return adopt(await(probe));
    } catch (RpcException e) {
      if (isRetry) {
        throw e;
      }
      return renegotiate(e);
    }
  }

  /** Takes up a version that the server offered in place of ours. */
  private Era renegotiate(RpcException refusal) throws ToolException, InterruptedException {
    JsonNode data = refusal.error().data();
    if (refusal.error().code() != McpErrors.UNSUPPORTED_VERSION || data == null) {
      throw refusal;
    }
    Revision shared = shared(data.path("supported"));
    return shared.isModern() ? discover(probe(), true) : legacy(shared);
  }

  private Era adopt(JsonNode result) throws ToolException, InterruptedException {
    // Some legacy servers answer any unknown method with an empty result.
    Revision revision =
        result.has("supportedVersions")
            ? shared(result.path("supportedVersions"))
            : Revision.LATEST_LEGACY;
    if (!revision.isModern()) {
      return legacy(revision);
    }
    connection.settle(
        new Connection.Terms(
            revision,
            result.path("capabilities"),
            Meta.get(result, Meta.SERVER_INFO),
            result.path("instructions").textValue()));
    return Era.MODERN;
  }

  /** Silence is a legacy server that ignores the probe, or any server that is slow to start. */
  private Era raceSilentProbe(Exchange probe) throws ToolException, InterruptedException {
    // Should the probe have wedged it, the next attempt goes without one.
    saved.remember(Era.LEGACY);
    try {
      initialize(Revision.LATEST_LEGACY);
    } catch (RpcException | ServerFailure refused) {
      if (!isRefusal(refused)) {
        throw refused;
      }
      // Only over HTTP can the probe's answer be far behind.
      JsonNode late = probe.poll(isLocal ? shorter(PROBE_PATIENCE) : remaining());
      if (late == null) {
        throw refused;
      }
      return adopt(late);
    }
    try {
      JsonNode late = probe.poll(Duration.ZERO);
      return late != null && late.has("supportedVersions") ? Era.MODERN : Era.LEGACY;
    } catch (ToolException unknownMethod) {
      return Era.LEGACY;
    }
  }

  private Era legacy(Revision revision) throws ToolException, InterruptedException {
    try {
      initialize(revision);
      return Era.LEGACY;
    } catch (ServerFailure e) {
      boolean mayBeOldSse =
          e.fault() instanceof Fault.Refused refused
              && Set.of(400, 404, 405).contains(refused.status());
      if (isLocal ? e.fault() instanceof Fault.Broken : !mayBeOldSse) {
        throw e;
      }
      return isLocal ? afterLocalExit(e, revision) : oldSse(e, revision);
    }
  }

  /** A server may refuse the probe and only then exit because of it. */
  private Era afterLocalExit(ServerFailure exit, Revision revision)
      throws ToolException, InterruptedException {
    if (!probed) {
      throw exit;
    }
    redial(false);
    initialize(revision);
    return Era.LEGACY;
  }

  private Era oldSse(ServerFailure postFailure, Revision revision)
      throws ToolException, InterruptedException {
    redial(true);
    try {
      initialize(revision);
      return Era.OLD_SSE;
    } catch (ServerFailure e) {
      throw e.fault() instanceof Fault.Unauthorized ? e : postFailure;
    }
  }

  private void initialize(Revision proposed) throws ToolException, InterruptedException {
    connection.settle(Connection.Terms.proposed(proposed));
    ObjectNode params = Json.object().put("protocolVersion", proposed.id());
    params.set("capabilities", connection.capabilities(null));
    params.set("clientInfo", Meta.implementation());
    JsonNode result = await(connection.send(Outgoing.internal("initialize", params, remaining())));
    Revision agreed = shared(Json.array().add(result.path("protocolVersion").asText()));
    // Whatever date it names, a server that took initialize is in a legacy session.
    Revision revision = agreed.isModern() ? proposed : agreed;
    connection.settle(
        new Connection.Terms(
            revision,
            result.path("capabilities"),
            result.path("serverInfo"),
            result.path("instructions").textValue()));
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

  private JsonNode await(Exchange exchange) throws ToolException, InterruptedException {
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

  private Revision shared(JsonNode supported) throws ToolException {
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

  private void redial(boolean oldSse) throws ToolException {
    connection.close();
    probed = false;
    connection = dialer.dial(oldSse);
  }

  private Duration remaining() {
    return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
  }

  private Duration shorter(Duration patience) {
    Duration half = remaining().dividedBy(2);
    return half.compareTo(patience) < 0 ? half : patience;
  }
}
