package dev.toolhost.app.serve;

import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/** Bounds the work in progress. What finds no place waits its turn, up to a limit. */
final class Admission {
  static final int MAX_RUNNING = 256;
  static final int MAX_WAITING = 10_000;

  private final Executor threads;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private int running;

  Admission(Executor threads) {
    this.threads = threads;
  }

  /**
   * Starts the work, on this thread if there is a place. It must {@link #leave} when it is done.
   */
  void enter(Runnable start) throws RpcException {
    synchronized (this) {
      if (running == MAX_RUNNING) {
        if (waiting.size() == MAX_WAITING) {
          throw Refusals.of(
              RpcError.INTERNAL_ERROR,
              "toolhost is at its limit of "
                  + MAX_RUNNING
                  + " running and "
                  + MAX_WAITING
                  + " waiting requests. This one did not run; send it again later.");
        }
        waiting.add(start);
        return;
      }
      running++;
    }
    start.run();
  }

  synchronized void leave() {
    Runnable next = waiting.poll();
    if (next == null) {
      running--;
    } else {
      threads.execute(next);
    }
  }
}
