package dev.toolhost.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.SessionState;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.Pipeline;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.Services;
import dev.toolhost.runtime.call.SessionData;
import dev.toolhost.runtime.call.SessionView;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.runtime.permission.Grants;
import dev.toolhost.runtime.permission.Verdict;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One user's or client's series of calls, with its own working directory, todos and approvals. */
public final class Session implements AutoCloseable {
  private final Services services;
  private final SessionData data;
  private final Consumer<Session> onClose;
  private final Set<RunningCall> inFlight = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();

  Session(Services services, SessionData data, Consumer<Session> onClose) {
    this.services = services;
    this.data = data;
    this.onClose = onClose;
  }

  /** Runs a tool and waits. There is nobody to ask, so a call that needs approval fails. */
  public Outcome call(String tool, JsonNode input) {
    return start(ToolCall.of(tool, input)).await();
  }

  /** Starts a call and returns at once. Calls run concurrently; writes to one file take turns. */
  public RunningCall start(ToolCall call) {
    return start(new Pipeline(services, data, call, null));
  }

  /** Puts work that is not a listed tool, such as getting a prompt, through the same pipeline. */
  public RunningCall start(Tool<?, ?> unlisted, ToolCall call) {
    return start(new Pipeline(services, data, call, unlisted));
  }

  private RunningCall start(Pipeline pipeline) {
    if (closed.get()) {
      throw new IllegalStateException("The session is closed.");
    }
    RunningCall running = pipeline.running();
    inFlight.add(running);
    services
        .workers()
        .execute(
            () -> {
              pipeline.run();
              inFlight.remove(running);
            });
    return running;
  }

  /**
   * Runs the SessionStart hooks, which the first call otherwise does, and gives what they want a
   * model to know.
   */
  public List<String> begin() throws ToolException, InterruptedException {
    Configuration configuration = services.configuration().current();
    configuration.settings().trust().requireGuards();
    return data.begin(configuration);
  }

  /** The verdict that a call would get, without running it. */
  public Verdict explain(ToolCall call) throws ToolException, InterruptedException {
    return new Pipeline(services, data, call, null).explain();
  }

  /**
   * Whether the call is known only to read, so that it may overtake or run beside others that do.
   */
  public boolean isReadOnly(ToolCall call) throws InterruptedException {
    return new Pipeline(services, data, call, null).isReadOnly();
  }

  public String id() {
    return data.id();
  }

  /** The rules and mode that apply to this session only. */
  public Grants grants() {
    return data.grants();
  }

  /** The state that tools see. */
  public SessionState state() {
    return new SessionView(data, services.configuration().last().settings());
  }

  /** Cancels what is running, and ends what the session owns. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    List<RunningCall> running = List.copyOf(inFlight);
    running.forEach(RunningCall::cancel);
    running.forEach(RunningCall::await);
    data.end(services.configuration().last());
    onClose.accept(this);
  }
}
