package dev.toolhost.runtime.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Caller;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Output;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.SessionState;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.hook.CallHooks;
import dev.toolhost.runtime.hook.Ruling;
import dev.toolhost.runtime.permission.HookDecision;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.permission.Verdict;
import java.nio.file.Path;
import java.time.Duration;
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
  private final CallHooks hooks;
  private final int sizeLimit;
  private volatile @Nullable PreparedCall<?, ?> latest;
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
    this.hooks =
        session
            .hooks()
            .call(
                configuration.hooks(),
                configuration.policy().mode(session.grants()),
                view.workingDirectory(),
                view::resolve);
    this.sizeLimit = sizeLimit;
  }

  /** Lets the call through, as the hooks may have rewritten it, or throws. */
  PreparedCall<?, ?> admit(PreparedCall<?, ?> proposed) throws ToolException, InterruptedException {
    latest = proposed;
    Ruling before = hooks.before(subject(proposed));
    PreparedCall<?, ?> call = rewritten(proposed, before);
    Subject subject = subject(call, call.accesses(), before.decision());
    Verdict verdict = authorizer.decide(subject);
    if (verdict.permission() == Permission.ASK) {
      Ruling answer = hooks.permissionRequest(subject);
      if (authorizer.approvedBy(answer, subject)) {
        call = rewritten(call, answer);
        // The hook answered the ask, but a deny rule still covers what it rewrote.
        authorizer.decide(subject(call, call.accesses(), before.decision()));
      } else {
        authorizer.ask(call, subject, verdict, this);
      }
    }
    admitted = call;
    return call;
  }

  /** Gives the post-hooks the result of a call that ran to its end. */
  ToolResult after(ToolResult result, Duration duration) throws InterruptedException {
    return hooks.after(subject(admitted()), result, duration);
  }

  /** What a failed call produced, with whatever the post-hooks add if it got as far as running. */
  ToolResult afterFailure(ToolException failure, Duration duration) throws InterruptedException {
    PreparedCall<?, ?> call = admitted;
    return call == null
        ? streamed()
        : hooks.afterFailure(subject(call), streamed(), failure, duration);
  }

  private PreparedCall<?, ?> rewritten(PreparedCall<?, ?> call, Ruling ruling)
      throws ToolException {
    JsonNode input = ruling.updatedInput();
    if (input == null) {
      return call;
    }
    try {
      PreparedCall<?, ?> changed = PreparedCall.of(call.tool(), input, services.binder(), this);
      latest = changed;
      return changed;
    } catch (ToolException e) {
      throw new ToolException(e.kind(), "A hook rewrote the input. " + e.getMessage(), e);
    }
  }

  /** The call as it last stood, or null if its input was never valid. */
  @Nullable PreparedCall<?, ?> latest() {
    return latest;
  }

  private Subject subject(PreparedCall<?, ?> call) {
    return subject(call, call.accesses(), null);
  }

  Verdict explain(PreparedCall<?, ?> call) {
    return configuration.policy().decide(subject(call), session.grants());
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
    return call.subject(accesses, hook, configuration.sandbox().autoAllowsBash());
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
    Subject subject = subject(call, List.of(access), null);
    Verdict verdict = authorizer.decide(subject);
    if (verdict.permission() == Permission.ASK) {
      Ruling answer = hooks.permissionRequest(subject);
      // The input of a running call cannot change, so an approval of other input is no answer.
      if (answer.updatedInput() != null || !authorizer.approvedBy(answer, subject)) {
        authorizer.ask(call, subject, verdict, this);
      }
    }
  }

  @Override
  public boolean mayRead(Path path, Path realPath) {
    BiPredicate<Path, Path> filter = readFilter;
    if (filter == null) {
      PreparedCall<?, ?> call = admitted();
      filter = configuration.policy().readFilter(subject(call), session.grants());
      readFilter = filter;
    }
    return filter.test(path, realPath);
  }

  @Override
  public ProcessStarter processes() {
    return configuration.commands();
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
