package dev.toolhost.runtime.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Spill;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.audit.AuditRecord;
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
  private final Path directory;
  private final long startedNanos = System.nanoTime();
  private final AtomicBoolean concluded = new AtomicBoolean();
  private volatile Configuration configuration;
  private volatile @Nullable Tool<?, ?> tool;
  private volatile @Nullable CallContext context;
  private volatile JsonNode input = Json.object();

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
    this.directory = session.workingDirectory();
    this.tool = unlisted;
    this.configuration = services.configuration().last();
    this.running = new RunningCall(services.timer(), services.workers(), this::abandon);
  }

  public RunningCall running() {
    return running;
  }

  /** Runs the call on this thread. */
  public void run() {
    try {
      conclude(stages(), null);
    } catch (Throwable thrown) {
      fail(
          Objects.requireNonNullElseGet(
              running.stopReason(), () -> Failures.explain(call.tool(), thrown)));
    }
  }

  /** The verdict that the call would get. It runs nothing, not even hooks. */
  public Verdict explain() throws ToolException, InterruptedException {
    PreparedCall<?, ?> prepared = prepareOnly();
    return Objects.requireNonNull(context).explain(prepared);
  }

  /** A server's tool never is, and with hooks no call is: they may write, or rewrite the input. */
  public boolean isReadOnly() throws InterruptedException {
    try {
      if (call.tool().startsWith(McpOrigin.PREFIX)) {
        return false;
      }
      List<Access> accesses = prepareOnly().accesses();
      return configuration.settings().sections("hooks").isEmpty()
          && !accesses.isEmpty()
          && accesses.stream()
              .allMatch(access -> access instanceof Access.Read || access instanceof Access.Fetch);
    } catch (ToolException e) {
      return false;
    }
  }

  private PreparedCall<?, ?> prepareOnly() throws ToolException, InterruptedException {
    try {
      Tool<?, ?> found = lookUp(false);
      return PreparedCall.of(found, call.input().forTool(found), services.binder(), open(found));
    } catch (RuntimeException | LinkageError e) {
      throw Failures.explain(call.tool(), e);
    }
  }

  private ToolResult stages() throws ToolException, InterruptedException, IOException {
    running.begin();
    Duration given = call.timeout();
    if (given != null) {
      running.arm(given, Duration.ZERO);
    }
    Tool<?, ?> found = lookUp(true);
    input = call.input().forTool(found);

    // The time that hooks and people take is not the tool's.
    Duration used = given == null ? Duration.ZERO : elapsed();
    running.disarm();
    session.begin(configuration);
    CallContext opened = open(found);
    PreparedCall<?, ?> admitted =
        opened.admit(PreparedCall.of(found, input, services.binder(), opened));
    running.throwIfStopped();

    running.arm(given == null ? admitted.timeout() : given, used);
    ToolResult result = executeLocked(admitted, opened, admitted.writtenFiles());
    running.disarm();
    running.throwIfStopped();
    return opened.after(result, elapsed());
  }

  private Tool<?, ?> lookUp(boolean toRun) throws ToolException, InterruptedException {
    configuration = services.configuration().current();
    configuration.settings().trust().requireGuards();
    Tool<?, ?> found = tool;
    if (found == null) {
      found = ToolLookup.find(call.tool(), toRun, services.registry(), configuration.settings());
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
    running.windUp();
    CallContext opened = context;
    try {
      conclude(
          opened == null ? ToolResult.of(null) : opened.afterFailure(failure, elapsed()), failure);
    } catch (InterruptedException | RuntimeException | Error e) {
      conclude(ToolResult.of(null), failure);
    }
  }

  /** Answers the caller of a tool that will not stop. */
  private void abandon(ToolException failure) {
    CallContext opened = context;
    conclude(opened == null ? ToolResult.of(null) : opened.streamed(), failure);
  }

  private void conclude(ToolResult result, @Nullable ToolException failure) {
    // A late cancel must not interrupt the saving of the result.
    running.finish();
    CallContext opened = context;
    Tool<?, ?> found = tool;
    Outcome outcome =
        new Conclusion(
                configuration, opened == null ? Conclusion.DEFAULT_SIZE_LIMIT : opened.sizeLimit())
            .outcome(found == null ? call.tool() : found.name(), result, failure, elapsed());
    if (concluded.compareAndSet(false, true)) {
      try {
        log(outcome, opened);
      } finally {
        running.outcome().complete(outcome);
      }
    }
  }

  private void log(Outcome outcome, @Nullable CallContext opened) {
    PreparedCall<?, ?> prepared = opened == null ? null : opened.latest();
    Outcome.Failure error = outcome.error();
    Spill spill = outcome.result().spill();
    AuditRecord record =
        new AuditRecord(
            session.id(),
            session.options().frontEnd(),
            directory,
            outcome.tool(),
            prepared == null ? input : prepared.json(),
            prepared == null ? null : prepared.accesses(),
            opened == null ? null : opened.verdict(),
            error == null ? null : error.kind(),
            outcome.duration(),
            spill == null ? null : spill.path());
    configuration.audit().append(record, services.notices());
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startedNanos);
  }
}
