package dev.toolhost.mcp.client;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** Passes servers' events to a host's listeners. */
final class Listeners implements ServerListener {
  private final List<ServerListener> all = new CopyOnWriteArrayList<>();
  private final EventQueue events;

  Listeners(Executor threads) {
    this.events = new EventQueue(threads);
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

  private void pass(String kind, String server, BiConsumer<ServerListener, String> event) {
    if (!all.isEmpty()) {
      events.add(
          kind + " " + server, () -> all.forEach(listener -> event.accept(listener, server)));
    }
  }
}
