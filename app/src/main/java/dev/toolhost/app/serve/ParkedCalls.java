package dev.toolhost.app.serve;

import dev.toolhost.mcp.jsonrpc.RpcException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Calls that wait for a modern client to repeat its request with answers. The repeat continues the
 * call that is already running, so nothing runs twice.
 */
final class ParkedCalls {
  /** Below {@link Admission#MAX_RUNNING}, so that abandoned questions cannot stop other calls. */
  static final int MAX_PARKED = Admission.MAX_RUNNING / 2;

  private record Parked(Rounds call, long since) {}

  private final Map<String, Parked> parked = new LinkedHashMap<>();
  private final Duration patience;

  ParkedCalls(Duration patience) {
    this.patience = patience;
  }

  Duration patience() {
    return patience;
  }

  /** Gives the state under which the call can be continued, once, by the same request. */
  synchronized String park(Rounds call) {
    expire(MAX_PARKED - 1);
    String state = Unguessable.text();
    parked.put(state, new Parked(call, System.nanoTime()));
    return state;
  }

  synchronized Rounds take(Incoming repeat) throws RpcException {
    expire(MAX_PARKED);
    String state = Refusals.requireText(repeat.params(), "requestState");
    Parked found = parked.get(state);
    if (found == null || !found.call().isRepeatedBy(repeat)) {
      throw Refusals.invalid(
          "The requestState is unknown, used, expired or from another request. Start the request again without it.");
    }
    parked.remove(state);
    return found.call();
  }

  void expire() {
    expire(MAX_PARKED);
  }

  private synchronized void expire(int kept) {
    for (Iterator<Parked> oldest = parked.values().iterator(); oldest.hasNext(); ) {
      Parked next = oldest.next();
      if (parked.size() <= kept && System.nanoTime() - next.since() < patience.toNanos()) {
        return;
      }
      oldest.remove();
      next.call().cancel();
    }
  }
}
