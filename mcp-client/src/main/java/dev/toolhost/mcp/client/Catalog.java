package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One of a server's lists: fetched page by page, and kept for as long as it can be trusted. */
final class Catalog {
  static final int MAX_PAGES = 1000;
  private static final int MAX_ITEMS = 200_000;
  private static final long DEFAULT_TTL_MILLIS = TimeUnit.DAYS.toMillis(1);
  private static final long MAX_TTL_MILLIS = TimeUnit.DAYS.toMillis(30);

  /** Even a list that expires at once serves calls this long, or each call would fetch it. */
  private static final long CALL_TTL_MILLIS = 5000;

  private static final long WATCHED_TTL_MILLIS = TimeUnit.MINUTES.toMillis(5);

  /**
   * A list as fetched.
   *
   * @param version of the catalog when the fetch began
   * @param watched the server announces changes to it
   * @param at when the fetch ended, by {@link System#nanoTime}
   */
  private record Snapshot(JsonNode items, int version, long ttlMillis, boolean watched, long at) {
    boolean isYoungerThan(long millis) {
      return System.nanoTime() - at < TimeUnit.MILLISECONDS.toNanos(millis);
    }
  }

  /** What a catalog needs of its server. */
  interface Source {
    ServerConfig config();

    boolean isConnected();

    Connection connection() throws ToolException, InterruptedException;

    JsonNode request(Outgoing request) throws ToolException, InterruptedException;

    void listChanged(ListKind kind);
  }

  private final ListKind kind;
  private final Source server;
  private final SavedState saved;
  private final Lock fetching = new ReentrantLock();
  private final AtomicInteger version = new AtomicInteger();
  private volatile @Nullable Snapshot snapshot;
  private volatile @Nullable JsonNode announced;

  Catalog(ListKind kind, Source server, SavedState saved) {
    this.kind = kind;
    this.server = server;
    this.saved = saved;
  }

  /** The list if it can be shown without asking the server. The same list is the same object. */
  @Nullable JsonNode known() {
    Snapshot last = current();
    if (last != null) {
      return last.isYoungerThan(last.ttlMillis()) ? last.items() : null;
    }
    JsonNode items = kind.isSaved() && !server.isConnected() ? saved.list(kind) : null;
    if (items != null) {
      announced = items;
    }
    return items;
  }

  /** The last list seen, however old. */
  @Nullable JsonNode lastSeen() {
    Snapshot last = snapshot;
    return last != null ? last.items() : known();
  }

  JsonNode forListing() throws ToolException, InterruptedException {
    JsonNode items = known();
    if (items != null) {
      return items;
    }
    items = fetchedSince(System.nanoTime());
    // Servers often add to a list just after they start, while it is first being fetched.
    return current() != null ? items : fetchedSince(System.nanoTime());
  }

  /** The running server's own list, never a saved one, whose age could make a call fail. */
  JsonNode forCall() throws ToolException, InterruptedException {
    Snapshot last = current();
    if (last != null
        && last.isYoungerThan(
            Math.max(last.ttlMillis(), last.watched() ? WATCHED_TTL_MILLIS : CALL_TTL_MILLIS))) {
      return last.items();
    }
    return fetchedSince(System.nanoTime());
  }

  /**
   * For a name that was not found: a list with no known change that is no older than the search.
   */
  JsonNode afterMiss(long searchBegan) throws ToolException, InterruptedException {
    return fetchedSince(current() == null ? System.nanoTime() : searchBegan);
  }

  void invalidate() {
    version.incrementAndGet();
  }

  /** The server said that the list changed, and listeners have been told. */
  void changeAnnounced() {
    invalidate();
    announced = null;
  }

  private @Nullable Snapshot current() {
    Snapshot last = snapshot;
    return last != null && last.version() == version.get() ? last : null;
  }

  /** Threads that want a fetch at the same time share one. */
  private JsonNode fetchedSince(long start) throws ToolException, InterruptedException {
    JsonNode capabilities = server.connection().terms().capabilities();
    fetching.lockInterruptibly();
    try {
      Snapshot last = snapshot;
      if (last != null && last.at() - start > 0) {
        return last.items();
      }
      Snapshot fresh = fetch(capabilities, last);
      snapshot = fresh;
      if (kind.isSaved()) {
        saved.store(kind, fresh.items(), fresh.ttlMillis());
      }
      JsonNode before = announced;
      announced = fresh.items();
      if (before != null && !before.equals(fresh.items())) {
        server.listChanged(kind);
      }
      return fresh.items();
    } finally {
      fetching.unlock();
    }
  }

  private Snapshot fetch(JsonNode capabilities, @Nullable Snapshot last)
      throws ToolException, InterruptedException {
    int began = version.get();
    ArrayNode items = Json.array();
    boolean offered =
        capabilities.has(kind.capability()) || (kind == ListKind.TOOLS && capabilities.isEmpty());
    long ttl = DEFAULT_TTL_MILLIS;
    try {
      ttl = offered ? readPages(items) : ttl;
    } catch (RpcException e) {
      if (e.error().code() != RpcError.METHOD_NOT_FOUND) {
        throw e;
      }
    }
    boolean watched = capabilities.path(kind.capability()).path("listChanged").asBoolean();
    JsonNode kept = last != null && last.items().equals(items) ? last.items() : items;
    return new Snapshot(kept, began, ttl, watched, System.nanoTime());
  }

  /** Returns the shortest time to live of any page. */
  private long readPages(ArrayNode items) throws ToolException, InterruptedException {
    long ttl = MAX_TTL_MILLIS;
    Set<String> cursors = new HashSet<>();
    ObjectNode params = Json.object();
    while (true) {
      JsonNode page = page(params, items);
      if (page == null) {
        return ttl;
      }
      if (page.path(kind.field()) instanceof ArrayNode found) {
        items.addAll(found);
      } else if (!page.path(kind.field()).isNull()) {
        throw failure("has no \"" + kind.field() + "\" list");
      }
      ttl = Math.min(ttl, page.path("ttlMs").asLong(kind.isSaved() ? DEFAULT_TTL_MILLIS : 0));
      String cursor = page.path("nextCursor").textValue();
      if (cursor == null) {
        return ttl;
      }
      if (!cursors.add(cursor)) {
        throw failure("never ends: it repeats a cursor");
      }
      if (cursors.size() >= MAX_PAGES || items.size() > MAX_ITEMS) {
        throw failure("is past the limit of " + MAX_PAGES + " pages or " + MAX_ITEMS + " items");
      }
      params = Json.object().put("cursor", cursor);
    }
  }

  /**
   * Null past the end. An empty cursor is a cursor, but some servers end every list with one, and
   * then refuse it or start again.
   */
  private @Nullable JsonNode page(ObjectNode params, ArrayNode itemsSoFar)
      throws ToolException, InterruptedException {
    Outgoing request =
        Outgoing.internal(kind.method(), params, server.config().timeouts().startup());
    if (!"".equals(params.path("cursor").textValue())) {
      return server.request(request);
    }
    try {
      JsonNode page = server.request(request);
      JsonNode first = page.path(kind.field()).path(0);
      boolean isNew =
          first.isMissingNode()
              ? !page.path("nextCursor").asText("").isEmpty()
              : itemsSoFar.valueStream().noneMatch(first::equals);
      return isNew ? page : null;
    } catch (RpcException e) {
      if (e.error().code() != RpcError.INVALID_PARAMS) {
        throw e;
      }
      return null;
    }
  }

  private ToolException failure(String problem) {
    return new ToolException(
        "The answer of server \""
            + server.config().name()
            + "\" to "
            + kind.method()
            + " "
            + problem
            + ".");
  }
}
