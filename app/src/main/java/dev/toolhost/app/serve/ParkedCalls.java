package dev.toolhost.app.serve;

import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpHeaders;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Calls that wait for a modern client to repeat its request with answers. The repeat continues the
 * call that is already running, so nothing runs twice.
 */
final class ParkedCalls {
  /** How long a question waits for its answer, in either era. */
  static final Duration PATIENCE = Duration.ofMinutes(30);

  /** Below {@link Admission#MAX_RUNNING}, so that abandoned questions cannot stop other calls. */
  static final int MAX_PARKED = Admission.MAX_RUNNING / 2;

  private record Parked(ServedCall call, Incoming request, long since) {}

  private final Map<String, Parked> parked = new LinkedHashMap<>();

  /** Gives the state under which the call can be continued, once, by the same request. */
  synchronized String park(ServedCall call, Incoming request) {
    expire(MAX_PARKED - 1);
    String state = Unguessable.text();
    parked.put(state, new Parked(call, request, System.nanoTime()));
    return state;
  }

  synchronized ServedCall take(Incoming repeat) throws RpcException {
    expire(MAX_PARKED);
    String state = Refusals.requireText(repeat.params(), "requestState");
    Parked found = parked.get(state);
    if (found == null || !isRepeat(found.request(), repeat)) {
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
      if (parked.size() <= kept && System.nanoTime() - next.since() < PATIENCE.toNanos()) {
        return;
      }
      oldest.remove();
      next.call().cancel();
    }
  }

  private static boolean isRepeat(Incoming first, Incoming repeat) throws RpcException {
    return first.client().session().equals(repeat.client().session())
        && first.method().equals(repeat.method())
        && McpHeaders.nameOf(first.method(), first.params())
            .equals(McpHeaders.nameOf(repeat.method(), repeat.params()))
        && Refusals.optionalObject(first.params(), "arguments")
            .equals(Refusals.optionalObject(repeat.params(), "arguments"));
  }
}
