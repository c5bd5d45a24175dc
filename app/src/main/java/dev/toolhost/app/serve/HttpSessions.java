package dev.toolhost.app.serve;

import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.protocol.Fingerprint;
import dev.toolhost.mcp.protocol.McpHeaders;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sessions of HTTP clients, bounded in number and ended when they have been left. */
final class HttpSessions {
  /** A session, which stays open while any request holds it. */
  final class Held implements AutoCloseable {
    private final String id;
    private final Client client;
    private int holders;
    private long lastUsed;

    private Held(String id, Client client) {
      this.id = id;
      this.client = client;
    }

    String id() {
      return id;
    }

    Client client() {
      return client;
    }

    @Override
    public void close() {
      synchronized (HttpSessions.this) {
        holders--;
        lastUsed = System.nanoTime();
      }
    }
  }

  private final Dispatcher dispatcher;
  private final Limits limits;
  private final Map<String, Held> sessions = new HashMap<>();

  HttpSessions(Dispatcher dispatcher, Limits limits) {
    this.limits = limits;
    this.dispatcher = dispatcher;
  }

  /** For a legacy client's handshake. */
  synchronized Held open() throws HttpRefusal, ToolException {
    return hold(add(Unguessable.text(), false));
  }

  synchronized Held find(@Nullable String id) throws HttpRefusal {
    if (id == null) {
      throw new HttpRefusal(
          400,
          "Send initialize first, and then its "
              + McpHeaders.SESSION_ID
              + " header with each request.");
    }
    Held found = sessions.get(id);
    if (found == null || found.client.isShared()) {
      throw new HttpRefusal(404, "The session has ended. Send initialize again.");
    }
    return hold(found);
  }

  /** Modern clients have no id. Only their name, and the query in their URL, tell them apart. */
  synchronized Held sharedBy(String clientName, @Nullable String query)
      throws HttpRefusal, ToolException {
    // A raw query holds no space, so no two pairs run together.
    String id = Fingerprint.of((query == null ? "" : query) + " " + clientName);
    Held found = sessions.get(id);
    return hold(found == null ? add(id, true) : found);
  }

  private static Held hold(Held session) {
    session.holders++;
    return session;
  }

  private Held add(String id, boolean shared) throws HttpRefusal, ToolException {
    if (sessions.size() >= limits.sessions()) {
      idleFor(limits.idleWhenFull())
          .min(Comparator.comparingLong(session -> session.lastUsed))
          .ifPresent(this::endLater);
    }
    if (sessions.size() >= limits.sessions()) {
      throw new HttpRefusal(
          503,
          "toolhost is at its limit of "
              + limits.sessions()
              + " sessions. End one with DELETE, or try later.");
    }
    Held session = new Held(id, new Client(dispatcher.openSession(null), shared));
    sessions.put(id, session);
    return session;
  }

  synchronized void expire() {
    idleFor(limits.idle()).toList().forEach(this::endLater);
  }

  private Stream<Held> idleFor(Duration limit) {
    long now = System.nanoTime();
    return sessions.values().stream()
        .filter(session -> session.holders == 0 && now - session.lastUsed > limit.toNanos());
  }

  private void endLater(Held session) {
    sessions.remove(session.id);
    dispatcher.threads().execute(() -> end(session));
  }

  void endAll() {
    List<Held> all;
    synchronized (this) {
      all = List.copyOf(sessions.values());
    }
    all.forEach(this::end);
  }

  /** Cancels the session's calls, and ends what it owns. */
  void end(Held session) {
    synchronized (this) {
      sessions.remove(session.id);
    }
    Channel stream = session.client.watch().attach(null);
    if (stream != null) {
      stream.finish(null);
    }
    dispatcher.hangUp(session.client);
    session.client.close();
  }
}
