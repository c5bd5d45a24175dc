package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One of a server's lists, kept for as long as it can be trusted. */
final class Catalog {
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

  /** A fetch that the server did not answer, and when it was given up. */
  private record Silence(ToolException timeout, long at) {}

  /** What a catalog needs of its server. */
  interface Source extends Pages.Requester {
    ServerConfig config();

    boolean isConnected();

    Connection connection() throws ToolException, InterruptedException;

    void listChanged(ListKind kind);
  }

  private final ListKind kind;
  private final Source server;
  private final SavedState saved;
  private final Lock fetching = new ReentrantLock();
  private final AtomicInteger version = new AtomicInteger();
  private volatile @Nullable Snapshot snapshot;
  private volatile @Nullable JsonNode announced;
  private @Nullable Silence silence;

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
    JsonNode items = freshForCall();
    return items != null ? items : fetchedSince(System.nanoTime());
  }

  /** Fetches from this connection alone: were it to open another, that would be renewed too. */
  void renew(Connection connection) throws ToolException, InterruptedException {
    long start = System.nanoTime();
    if (freshForCall() == null) {
      fetchedSince(start, connection, connection::request);
    }
  }

  private @Nullable JsonNode freshForCall() {
    Snapshot last = current();
    return last != null
            && last.isYoungerThan(
                Math.max(last.ttlMillis(), last.watched() ? WATCHED_TTL_MILLIS : CALL_TTL_MILLIS))
        ? last.items()
        : null;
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

  private JsonNode fetchedSince(long start) throws ToolException, InterruptedException {
    return fetchedSince(start, server.connection(), server);
  }

  /** Threads that want a fetch at the same time share one, and its timeout. */
  private JsonNode fetchedSince(long start, Connection connection, Pages.Requester requester)
      throws ToolException, InterruptedException {
    fetching.lockInterruptibly();
    try {
      Snapshot last = snapshot;
      if (last != null && last.at() - start > 0) {
        return last.items();
      }
      if (silence != null && silence.at() - start > 0) {
        throw silence.timeout();
      }
      Snapshot fresh =
          fetch(
              new Pages(kind, server.config(), requester), connection.terms().capabilities(), last);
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

  private Snapshot fetch(Pages pages, JsonNode capabilities, @Nullable Snapshot last)
      throws ToolException, InterruptedException {
    int began = version.get();
    long ttl;
    try {
      ttl = pages.read(capabilities);
    } catch (ToolException e) {
      silence = e.kind() == ErrorKind.TIMEOUT ? new Silence(e, System.nanoTime()) : null;
      throw e;
    }
    JsonNode items = pages.items();
    boolean watched = capabilities.path(kind.capability()).path("listChanged").asBoolean();
    JsonNode kept = last != null && last.items().equals(items) ? last.items() : items;
    return new Snapshot(kept, began, ttl, watched, System.nanoTime());
  }
}
