package dev.toolhost.mcp.client;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs events one at a time, away from the threads that read from servers. An event that is already
 * waiting stands for its repeats, so a flood costs nothing.
 */
final class EventQueue {
  private final Executor threads;
  private final Map<String, Runnable> waiting = new LinkedHashMap<>();
  private boolean draining;

  EventQueue(Executor threads) {
    this.threads = threads;
  }

  synchronized void add(String key, Runnable event) {
    waiting.putIfAbsent(key, event);
    if (!draining) {
      draining = true;
      threads.execute(this::runNext);
    }
  }

  private void runNext() {
    Runnable next = take();
    if (next != null) {
      try {
        next.run();
      } finally {
        threads.execute(this::runNext);
      }
    }
  }

  private synchronized @Nullable Runnable take() {
    draining = !waiting.isEmpty();
    return draining ? waiting.remove(waiting.keySet().iterator().next()) : null;
  }
}
