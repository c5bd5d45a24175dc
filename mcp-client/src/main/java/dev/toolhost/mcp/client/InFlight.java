package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A connection's unanswered requests, and which of them a server's message belongs to. */
final class InFlight {
  /** How long a cancelled call may still be the cause of what its server says. */
  private static final long CANCEL_SHADOW_NANOS = TimeUnit.SECONDS.toNanos(2);

  private record Cancelled(Caller caller, long at) {}

  // Keyed by text, because some servers answer the id 7 with "7".
  private final Map<String, Exchange> exchanges = new HashMap<>();
  private final Map<String, Cancelled> cancelled = new HashMap<>();
  private boolean ended;

  /** False once the connection has ended. */
  synchronized boolean add(Exchange exchange) {
    if (!ended) {
      exchanges.put(exchange.id().asText(), exchange);
    }
    return !ended;
  }

  synchronized @Nullable Exchange get(JsonNode id) {
    return exchanges.get(id.asText());
  }

  /** A request's token is its id, unless it brought its own. */
  synchronized @Nullable Exchange withProgressToken(JsonNode token) {
    Exchange byId = get(token);
    if (byId != null || !token.isTextual()) {
      return byId;
    }
    for (Exchange exchange : exchanges.values()) {
      if (token.equals(exchange.request().progressToken())) {
        return exchange;
      }
    }
    return null;
  }

  /** Removes the request that an answer is for. */
  synchronized @Nullable Exchange answered(JsonNode id) {
    cancelled.remove(id.asText());
    return exchanges.remove(id.asText());
  }

  /** Removes a request that nobody waits for any more, and says whether it was still unanswered. */
  synchronized boolean cancel(Exchange exchange) {
    if (exchanges.remove(exchange.id().asText()) == null) {
      return false;
    }
    Caller caller = exchange.request().caller();
    if (caller != null) {
      dropOldCancellations();
      cancelled.put(exchange.id().asText(), new Cancelled(caller, System.nanoTime()));
    }
    return true;
  }

  synchronized List<Exchange> endAll() {
    ended = true;
    List<Exchange> all = new ArrayList<>(exchanges.values());
    exchanges.clear();
    return all;
  }

  synchronized boolean isEmpty() {
    return exchanges.isEmpty();
  }

  /** The only request that awaits an answer, leaving aside open subscriptions. */
  synchronized @Nullable Exchange only() {
    List<Exchange> waiting = new ArrayList<>(exchanges.values());
    waiting.removeIf(exchange -> exchange.request().isSubscription());
    return waiting.size() == 1 ? waiting.get(0) : null;
  }

  /**
   * The call that a server's request or log message is for: the one whose stream carried it, or
   * else one of the only caller that has any. Null where that would be a guess.
   */
  synchronized @Nullable Exchange owner(@Nullable JsonNode during) {
    if (during != null) {
      return get(during);
    }
    Exchange owner = null;
    for (Exchange exchange : exchanges.values()) {
      Caller caller = exchange.request().caller();
      if (caller != null && owner != null && !caller.equals(owner.request().caller())) {
        return null;
      }
      owner = caller == null ? owner : exchange;
    }
    dropOldCancellations();
    for (Cancelled call : cancelled.values()) {
      if (owner != null && !call.caller().equals(owner.request().caller())) {
        return null;
      }
    }
    return owner;
  }

  private void dropOldCancellations() {
    long now = System.nanoTime();
    cancelled.values().removeIf(call -> now - call.at() > CANCEL_SHADOW_NANOS);
  }
}
