package dev.toolhost.runtime.call;

import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.permission.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One call's way from a name and some JSON to an outcome. No stage can be skipped or added. */
public final class Pipeline {
  private final Services services;
  private final SessionData session;
  private final ToolCall call;
  private final RunningCall running;
  private final long startedNanos = System.nanoTime();
  private final AtomicBoolean concluded = new AtomicBoolean();
  private volatile Configuration configuration;
  private volatile @Nullable Tool<?, ?> tool;
  private volatile @Nullable CallContext context;

  /**
   * Prepares a call.
   *
   * @param unlisted a tool to run in place of the one that the call names, or null
   */
  public Pipeline(
      Services services, SessionData session, ToolCall call, @Nullable Tool<?, ?> unlisted) {
    this.services = services;
    this.session = session;
    this.call = call;
    this.tool = unlisted;
    this.configuration = services.configuration().last();
    this.running = new RunningCall(services.timer(), services.workers(), this::fail);
  }

  public RunningCall running() {
    return running;
  }

  /** Runs the call on this thread. */
  public void run() {
    try {
      ToolResult result = stages();
      running.finish();
      running.throwIfStopped();
      conclude(result, null);
    } catch (Throwable thrown) {
      running.finish();
      fail(
          Objects.requireNonNullElseGet(
              running.stopReason(), () -> Failures.explain(call.tool(), thrown)));
    }
  }

  /** The verdict that the call would get. It runs nothing, not even hooks. */
  public Verdict explain() throws ToolException, InterruptedException {
    try {
      Tool<?, ?> found = lookUp();
      CallContext opened = open(found);
      return opened.explain(PreparedCall.of(found, call.input(), services.binder(), opened));
    } catch (RuntimeException e) {
      throw Failures.explain(call.tool(), e);
    }
  }

  private ToolResult stages() throws ToolException, InterruptedException, IOException {
    running.begin();
    Duration given = call.timeout();
    if (given != null) {
      running.arm(given, Duration.ZERO);
    }
    Tool<?, ?> found = lookUp();
    CallContext opened = open(found);
    PreparedCall<?, ?> prepared = PreparedCall.of(found, call.input(), services.binder(), opened);

    // The time that a person takes to answer is not the tool's.
    Duration used = elapsed();
    running.disarm();
    opened.admit(prepared, null);
    running.throwIfStopped();
    running.arm(given == null ? prepared.timeout() : given, given == null ? Duration.ZERO : used);

    return executeLocked(prepared, opened, prepared.writtenFiles());
  }

  private Tool<?, ?> lookUp() throws ToolException, InterruptedException {
    configuration = services.configuration().current();
    configuration.settings().trust().requireGuards();
    Tool<?, ?> found = tool;
    if (found == null) {
      found = ToolLookup.find(call.tool(), services.registry(), configuration.settings());
      tool = found;
    }
    return found;
  }

  private CallContext open(Tool<?, ?> found) {
    int sizeLimit = call.spill() ? found.maxResultSizeChars() : Integer.MAX_VALUE;
    CallContext opened =
        new CallContext(services, configuration, session, call, running, sizeLimit);
    context = opened;
    return opened;
  }

  private ToolResult executeLocked(
      PreparedCall<?, ?> prepared, CallContext opened, List<Path> files)
      throws ToolException, InterruptedException, IOException {
    return files.isEmpty()
        ? prepared.execute(opened)
        : services
            .files()
            .locked(
                files.get(0),
                () -> executeLocked(prepared, opened, files.subList(1, files.size())));
  }

  private void fail(ToolException failure) {
    CallContext opened = context;
    conclude(opened == null ? ToolResult.of(null) : opened.streamed(), failure);
  }

  private void conclude(ToolResult result, @Nullable ToolException failure) {
    CallContext opened = context;
    Tool<?, ?> found = tool;
    Outcome outcome =
        new Conclusion(
                configuration, opened == null ? Conclusion.DEFAULT_SIZE_LIMIT : opened.sizeLimit())
            .outcome(found == null ? call.tool() : found.name(), result, failure, elapsed());
    if (concluded.compareAndSet(false, true)) {
      running.outcome().complete(outcome);
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startedNanos);
  }
}
