package dev.toolhost.mcp.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** Passes servers' events to a host's listeners, away from the threads that read from servers. */
final class Listeners implements ServerListener {
  private final List<ServerListener> all = new CopyOnWriteArrayList<>();
  private final Set<String> queued = ConcurrentHashMap.newKeySet();
  private final Executor threads;
  private final Deque<Runnable> backlog = new ArrayDeque<>();
  private boolean draining;

  Listeners(Executor threads) {
    this.threads = threads;
  }

  Runnable add(ServerListener listener) {
    all.add(listener);
    return () -> all.remove(listener);
  }

  @Override
  public void stateChanged(String server) {
    pass("state", server, ServerListener::stateChanged);
  }

  @Override
  public void toolsChanged(String server) {
    pass("tools", server, ServerListener::toolsChanged);
  }

  @Override
  public void resourcesChanged(String server) {
    pass("resources", server, ServerListener::resourcesChanged);
  }

  @Override
  public void promptsChanged(String server) {
    pass("prompts", server, ServerListener::promptsChanged);
  }

  void everythingChanged(String server) {
    stateChanged(server);
    toolsChanged(server);
    resourcesChanged(server);
    promptsChanged(server);
  }

  /** An event that is already waiting stands for its repeats, so a flood costs nothing. */
  private synchronized void pass(
      String kind, String server, BiConsumer<ServerListener, String> event) {
    String key = kind + " " + server;
    if (all.isEmpty() || !queued.add(key)) {
      return;
    }
    backlog.add(
        () -> {
          queued.remove(key);
          all.forEach(listener -> event.accept(listener, server));
        });
    if (!draining) {
      draining = true;
      threads.execute(this::passNext);
    }
  }

  private void passNext() {
    Runnable next;
    synchronized (this) {
      next = backlog.poll();
      draining = next != null;
    }
    if (next != null) {
      try {
        next.run();
      } finally {
        threads.execute(this::passNext);
      }
    }
  }
}
