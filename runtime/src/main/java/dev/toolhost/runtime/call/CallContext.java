package dev.toolhost.runtime.call;

import dev.toolhost.api.Access;
import dev.toolhost.api.Caller;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Output;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.SessionState;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.permission.HookDecision;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.permission.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The runtime's services as one call's tool sees them. */
final class CallContext implements ToolContext {
  private final Services services;
  private final Configuration configuration;
  private final SessionData session;
  private final SessionView view;
  private final Caller caller;
  private final RunningCall running;
  private final Authorizer authorizer;
  private final int sizeLimit;
  private volatile @Nullable PreparedCall<?, ?> admitted;
  private volatile @Nullable BiPredicate<Path, Path> readFilter;
  private @Nullable Output output;

  CallContext(
      Services services,
      Configuration configuration,
      SessionData session,
      ToolCall call,
      RunningCall running,
      int sizeLimit) {
    this.services = services;
    this.configuration = configuration;
    this.session = session;
    this.view = new SessionView(session, configuration.settings());
    this.caller = call.caller();
    this.running = running;
    this.authorizer = new Authorizer(services, configuration, session.grants(), call.approver());
    this.sizeLimit = sizeLimit;
  }

  /** Lets the call through, or throws. */
  void admit(PreparedCall<?, ?> call, @Nullable HookDecision hook)
      throws ToolException, InterruptedException {
    authorizer.require(call, subject(call, call.accesses(), hook), this);
    admitted = call;
  }

  Verdict explain(PreparedCall<?, ?> call) {
    return configuration.policy().decide(subject(call, call.accesses(), null), session.grants());
  }

  @Nullable Verdict verdict() {
    return authorizer.lastVerdict();
  }

  int sizeLimit() {
    return sizeLimit;
  }

  /** What the tool has streamed so far. */
  synchronized ToolResult streamed() {
    ToolResult streamed = output == null ? null : output.finish();
    return streamed == null || streamed.text().isEmpty() ? ToolResult.of(null) : streamed;
  }

  private Subject subject(
      PreparedCall<?, ?> call, List<Access> accesses, @Nullable HookDecision hook) {
    return call.subject(accesses, hook, false);
  }

  private PreparedCall<?, ?> admitted() {
    PreparedCall<?, ?> call = admitted;
    if (call == null) {
      throw new IllegalStateException("This service is available only in execute().");
    }
    return call;
  }

  @Override
  public SessionState session() {
    return view;
  }

  @Override
  public Path resolve(String path) {
    return view.resolve(path);
  }

  @Override
  public void check(Access access) throws ToolException, InterruptedException {
    PreparedCall<?, ?> call = admitted();
    authorizer.require(call, subject(call, List.of(access), null), this);
  }

  @Override
  public boolean mayRead(Path path, Path realPath) {
    BiPredicate<Path, Path> filter = readFilter;
    if (filter == null) {
      PreparedCall<?, ?> call = admitted();
      filter =
          configuration.policy().readFilter(subject(call, call.accesses(), null), session.grants());
      readFilter = filter;
    }
    return filter.test(path, realPath);
  }

  @Override
  public ProcessStarter processes() {
    return services.processes();
  }

  @Override
  public FileStore files() {
    return services.files();
  }

  @Override
  public synchronized Output output() {
    if (output == null) {
      output = configuration.spills().open(sizeLimit);
    }
    return output;
  }

  @Override
  public Caller caller() {
    return caller;
  }

  @Override
  public void onCancel(Runnable action) {
    running.onCancel(action);
  }
}
