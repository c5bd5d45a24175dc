package dev.toolhost.app.batch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.ToolCall;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Starts calls so that each sees every earlier one's writes: only reads ever overlap. */
final class Scheduler {
  static final int MAX_PARALLEL = 8;

  private final Session session;
  private final UnaryOperator<ToolCall> settings;
  private final Deque<RunningCall> running = new ArrayDeque<>();

  /** The running call, where it runs alone and nobody has needed to know whether it only reads. */
  private @Nullable ToolCall unjudged;

  private boolean stopped;

  Scheduler(Session session, UnaryOperator<ToolCall> settings) {
    this.session = session;
    this.settings = settings;
  }

  /** For one thread. Blocks until the call may start. */
  CompletableFuture<Outcome> start(String tool, JsonNode input) throws InterruptedException {
    ToolCall call = settings.apply(ToolCall.of(tool, input));
    List<RunningCall> earlier = unfinished();
    boolean joins =
        !earlier.isEmpty()
            && (unjudged == null || session.isReadOnly(unjudged))
            && session.isReadOnly(call);
    int mayRemain = joins ? MAX_PARALLEL - 1 : 0;
    for (int i = 0; i < earlier.size() - mayRemain; i++) {
      earlier.get(i).await();
    }
    unjudged = joins ? null : call;
    return launch(call);
  }

  /** For the same thread. Waits for every call, and lets go of their input. */
  void drain() {
    unjudged = null;
    for (List<RunningCall> left = unfinished(); !left.isEmpty(); left = unfinished()) {
      left.get(0).await();
    }
  }

  private synchronized List<RunningCall> unfinished() {
    running.removeIf(call -> call.outcome().isDone());
    return List.copyOf(running);
  }

  private synchronized CompletableFuture<Outcome> launch(ToolCall call)
      throws InterruptedException {
    if (stopped) {
      throw new InterruptedException();
    }
    RunningCall started = session.start(call);
    running.add(started);
    return started.outcome();
  }

  /** Cancels what runs. After this, {@link #start} throws as if it were interrupted. */
  synchronized void stop() {
    stopped = true;
    running.forEach(RunningCall::cancel);
  }
}
