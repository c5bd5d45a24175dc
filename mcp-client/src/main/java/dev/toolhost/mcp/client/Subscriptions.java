package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What we have asked a server to announce, asked for again on each new connection. */
final class Subscriptions {
  private static final Duration FOREVER = Duration.ofDays(3650);

  private final ExecutorService threads;
  private final Duration patience;
  private final Runnable missedChanges;
  private final Map<String, List<Runnable>> listeners = new ConcurrentHashMap<>();
  private final Lock changing = new ReentrantLock();
  private volatile @Nullable Stream stream;

  /**
   * A modern server's one {@code subscriptions/listen} request, and the thread that keeps it open.
   */
  private record Stream(Connection connection, Exchange first, Future<?> keeper) {
    void close() {
      keeper.cancel(true);
      connection.forget(first);
    }
  }

  Subscriptions(ExecutorService threads, Duration patience, Runnable missedChanges) {
    this.threads = threads;
    this.patience = patience;
    this.missedChanges = missedChanges;
  }

  boolean watchesResources() {
    return !listeners.isEmpty();
  }

  /** Does not wait for the server. */
  void resume(Connection connection) {
    Stream old = stream;
    stream = connection.isModern() ? open(connection) : null;
    if (old != null) {
      // It would keep its connection from ever closing.
      old.close();
    }
    if (!connection.isModern()) {
      for (String uri : listeners.keySet()) {
        connection.tell("resources/subscribe", Json.object().put("uri", uri));
      }
    }
  }

  /** The listener as one that never blocks, and that a flood of updates costs one thread. */
  Runnable queued(Runnable listener) {
    EventQueue events = new EventQueue(threads);
    return () -> events.add("updated", listener);
  }

  /** False if the server will not watch this resource. The listener must not block. */
  boolean add(Connection connection, String uri, Runnable listener)
      throws ToolException, InterruptedException {
    if (!connection.terms().capabilities().path("resources").path("subscribe").asBoolean()) {
      return false;
    }
    changing.lockInterruptibly();
    boolean granted = false;
    try {
      List<Runnable> all = listeners.computeIfAbsent(uri, key -> new CopyOnWriteArrayList<>());
      all.add(listener);
      granted = all.size() > 1 || subscribe(connection, uri);
      return granted;
    } finally {
      if (!granted) {
        listeners.remove(uri);
      }
      changing.unlock();
    }
  }

  void remove(@Nullable Connection connection, String uri, Runnable listener) {
    changing.lock();
    try {
      List<Runnable> all = listeners.get(uri);
      if (all == null || !all.remove(listener) || !all.isEmpty()) {
        return;
      }
      listeners.remove(uri);
      if (connection != null && connection.isModern()) {
        reopen(connection);
      } else if (connection != null) {
        connection.tell("resources/unsubscribe", Json.object().put("uri", uri));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      changing.unlock();
    }
  }

  /** The URI may be that of a part of what was subscribed to. */
  void updated(String uri) {
    listeners.forEach(
        (watched, all) -> {
          if (uri.equals(watched)
              || uri.startsWith(watched.endsWith("/") ? watched : watched + "/")) {
            all.forEach(Runnable::run);
          }
        });
  }

  private boolean subscribe(Connection connection, String uri)
      throws ToolException, InterruptedException {
    if (!connection.isModern()) {
      connection.request(
          Outgoing.internal("resources/subscribe", Json.object().put("uri", uri), patience));
      return true;
    }
    for (JsonNode granted : reopen(connection).path("resourceSubscriptions")) {
      if (granted.asText().equals(uri)) {
        return true;
      }
    }
    return false;
  }

  /** The old stream closes only once the new one is acknowledged, so that nothing falls between. */
  private JsonNode reopen(Connection connection) throws InterruptedException {
    Stream old = stream;
    Stream opened = open(connection);
    stream = opened;
    try {
      return opened == null ? Json.object() : opened.first().awaitAcknowledgement(patience);
    } finally {
      if (old != null) {
        old.close();
      }
    }
  }

  private @Nullable Stream open(Connection connection) {
    ObjectNode filter = Json.object();
    for (ListKind kind : ListKind.values()) {
      if (connection
          .terms()
          .capabilities()
          .path(kind.capability())
          .path("listChanged")
          .asBoolean()) {
        filter.put(kind.capability() + "ListChanged", true);
      }
    }
    listeners.keySet().forEach(uri -> filter.withArrayProperty("resourceSubscriptions").add(uri));
    if (filter.isEmpty()) {
      return null;
    }
    Exchange first =
        connection.send(
            Outgoing.internal(
                "subscriptions/listen", Json.object().set("notifications", filter), FOREVER));
    return new Stream(connection, first, threads.submit(() -> keepOpen(connection, first)));
  }

  private void keepOpen(Connection connection, Exchange first) {
    Exchange exchange = first;
    Backoff pauses = new Backoff();
    try {
      while (isWorthReopening(exchange)) {
        Thread.sleep(pauses.nextMillis());
        if (!connection.isUsable()) {
          return;
        }
        exchange = connection.send(first.request());
        if (!exchange.awaitAcknowledgement(patience).isMissingNode()) {
          missedChanges.run();
        }
      }
    } catch (InterruptedException replaced) {
      connection.forget(exchange);
    }
  }

  private static boolean isWorthReopening(Exchange exchange) throws InterruptedException {
    try {
      exchange.await();
      return true;
    } catch (ToolException e) {
      return !(e instanceof RpcException);
    }
  }
}
