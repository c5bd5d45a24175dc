package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.transport.Fault;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a server just now. Nothing in it is secret.
 *
 * @param transport {@code stdio}, {@code http} or {@code sse}; empty where the entry is unusable
 * @param revision the MCP revision in use, while connected
 * @param tools how many it was last seen to have, if it has been asked
 * @param problem why it is not usable, or why it last stopped
 */
public record ServerStatus(
    String name,
    State state,
    String transport,
    @Nullable String revision,
    @Nullable Integer tools,
    @Nullable String problem) {
  /** Where a server is in its life. */
  public enum State {
    /** Not started, since nothing has needed it. */
    IDLE,
    STARTING,
    CONNECTED,
    NEEDS_LOGIN,
    FAILED,
    DISABLED;

    /** The spelling in JSON, such as {@code needs_login}. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A server's status, given what a listing that was just tried has failed with, if anything. */
  static ServerStatus of(Server server, @Nullable ToolException listingFailure) {
    ServerConfig config = server.config();
    if (config.endpoint() instanceof Endpoint.Off off) {
      State state = off.kind() == ErrorKind.DISABLED ? State.DISABLED : State.FAILED;
      return new ServerStatus(config.name(), state, "", null, null, off.reason());
    }
    Connection connection = server.connector().live();
    ToolException problem = listingFailure != null ? listingFailure : server.connector().problem();
    JsonNode tools = server.catalog(ListKind.TOOLS).lastSeen();
    String remote = server.era() == Era.OLD_SSE ? "sse" : "http";
    return new ServerStatus(
        config.name(),
        stateOf(server, problem),
        config.endpoint() instanceof Endpoint.Local ? "stdio" : remote,
        connection == null ? null : connection.terms().revision().id(),
        tools == null ? null : tools.size(),
        problem == null ? null : problem.getMessage());
  }

  private static State stateOf(Server server, @Nullable ToolException problem) {
    if (server.connector().isStarting()) {
      return State.STARTING;
    }
    if (problem == null) {
      return server.isConnected() ? State.CONNECTED : State.IDLE;
    }
    return problem instanceof ServerFailure failure && failure.fault() instanceof Fault.Unauthorized
        ? State.NEEDS_LOGIN
        : State.FAILED;
  }
}
