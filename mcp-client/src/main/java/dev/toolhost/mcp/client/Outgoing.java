package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.protocol.Meta;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request before the connection has given it an id and {@code _meta}.
 *
 * @param caller who is behind it; null for the client's own requests
 * @param idle how long to wait for the answer, or the next sign of progress
 * @param mayWrite it could change something that the server has to save
 */
record Outgoing(
    String method,
    ObjectNode params,
    Map<String, String> headers,
    @Nullable Caller caller,
    Duration idle,
    boolean mayWrite) {

  static Outgoing internal(String method, ObjectNode params, Duration idle) {
    return new Outgoing(method, params, Map.of(), null, idle, false);
  }

  boolean isSubscription() {
    return method.equals("subscriptions/listen");
  }

  /** A token that several requests share; a missing node where the request's id is to serve. */
  JsonNode progressToken() {
    return Meta.get(params, Meta.PROGRESS_TOKEN);
  }

  /** The same request with more parameters. */
  Outgoing with(ObjectNode more) {
    ObjectNode merged = Json.object();
    merged.setAll(params);
    return new Outgoing(method, merged.setAll(more), headers, caller, idle, mayWrite);
  }
}
