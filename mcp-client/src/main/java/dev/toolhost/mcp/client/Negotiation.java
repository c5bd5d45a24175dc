package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.mcp.transport.Fault;
import java.time.Duration;
import java.util.Set;

/** Finds out which era a server is of, by trying handshakes in turn. For one attempt. */
final class Negotiation {
  /** How long the probe may go unanswered before {@code initialize} is sent as well. */
  private static final Duration PROBE_PATIENCE = Duration.ofSeconds(2);

  private final Handshake handshake;
  private final ServerConfig config;
  private final SavedState saved;
  private final boolean isLocal;

  Negotiation(Handshake handshake, ServerConfig config, SavedState saved) {
    this.handshake = handshake;
    this.config = config;
    this.saved = saved;
    this.isLocal = config.endpoint() instanceof Endpoint.Local;
  }

  Connection open() throws ToolException, InterruptedException {
    boolean opened = false;
    try {
      saved.remember(negotiate());
      opened = true;
      return handshake.connection();
    } catch (RpcException e) {
      throw new ToolException(ErrorKind.UNAVAILABLE, e.getMessage(), e);
    } finally {
      if (!opened) {
        handshake.connection().close();
      }
    }
  }

  private Era negotiate() throws ToolException, InterruptedException {
    Revision pinned = config.revision();
    if (config.isDeclaredOldSse()) {
      handshake.initialize(pinned == null || pinned.isModern() ? Revision.LATEST_LEGACY : pinned);
      return Era.OLD_SSE;
    }
    if (pinned != null) {
      return pinned.isModern() ? discover(handshake.probe(), false) : legacy(pinned);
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
        handshake.redial(false);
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
    handshake.redial(true);
    handshake.initialize(Revision.LATEST_LEGACY);
    return Era.OLD_SSE;
  }

  /** Whether the server is there and said no, as one of another era would. */
  private static boolean isRefusal(ToolException e) {
    return !(e instanceof ServerFailure failure) || failure.fault() instanceof Fault.Refused;
  }

  private Era detect(Era last) throws ToolException, InterruptedException {
    Exchange probe = handshake.probe();
    try {
      JsonNode result =
          probe.poll(last == Era.MODERN ? handshake.remaining() : shorter(PROBE_PATIENCE));
      return result == null ? raceSilentProbe(probe) : adopt(result);
    } catch (RpcException e) {
      if (McpErrors.isModern(e.error())) {
        return renegotiate(e);
      }
    } catch (ServerFailure e) {
      if (isLocal && !(e.fault() instanceof Fault.Broken)) {
        // Some legacy servers exit on a method that they do not know.
        handshake.redial(false);
      } else if (!(e.fault() instanceof Fault.Refused)) {
        throw e;
      }
    } finally {
      handshake.connection().forget(probe);
    }
    return legacy(Revision.LATEST_LEGACY);
  }

  private Era discover(Exchange probe, boolean isRetry) throws ToolException, InterruptedException {
    try {
      return adopt(handshake.await(probe));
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
    Revision shared = handshake.shared(data.path("supported"));
    return shared.isModern() ? discover(handshake.probe(), true) : legacy(shared);
  }

  private Era adopt(JsonNode result) throws ToolException, InterruptedException {
    // Some legacy servers answer any unknown method with an empty result.
    Revision revision =
        result.has("supportedVersions")
            ? handshake.shared(result.path("supportedVersions"))
            : Revision.LATEST_LEGACY;
    if (!revision.isModern()) {
      return legacy(revision);
    }
    handshake.accept(revision, result);
    return Era.MODERN;
  }

  /** Silence is a legacy server that ignores the probe, or any server that is slow to start. */
  private Era raceSilentProbe(Exchange probe) throws ToolException, InterruptedException {
    // Should the probe have wedged it, the next attempt goes without one.
    saved.remember(Era.LEGACY);
    try {
      handshake.initialize(Revision.LATEST_LEGACY);
    } catch (RpcException | ServerFailure refused) {
      if (!isRefusal(refused)) {
        throw refused;
      }
      // Only over HTTP can the probe's answer be far behind.
      JsonNode late = probe.poll(isLocal ? shorter(PROBE_PATIENCE) : handshake.remaining());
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
      handshake.initialize(revision);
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
    if (!handshake.hasProbed()) {
      throw exit;
    }
    handshake.redial(false);
    handshake.initialize(revision);
    return Era.LEGACY;
  }

  private Era oldSse(ServerFailure postFailure, Revision revision)
      throws ToolException, InterruptedException {
    handshake.redial(true);
    try {
      handshake.initialize(revision);
      return Era.OLD_SSE;
    } catch (ServerFailure e) {
      throw e.fault() instanceof Fault.Unauthorized ? e : postFailure;
    }
  }

  private Duration shorter(Duration patience) {
    Duration half = handshake.remaining().dividedBy(2);
    return half.compareTo(patience) < 0 ? half : patience;
  }
}
