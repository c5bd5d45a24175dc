package dev.toolhost.runtime.call;

import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.hook.Ruling;
import dev.toolhost.runtime.permission.Grants;
import dev.toolhost.runtime.permission.HookDecision;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.permission.Verdict;
import dev.toolhost.runtime.settings.PermissionMode;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.SettingsEditor;
import dev.toolhost.runtime.shell.ShellQuote;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the policy's verdict on one call into "go on" or an error, asking where it must. */
final class Authorizer {
  private final Services services;
  private final Configuration configuration;
  private final Grants grants;
  private final Approver approver;
  private volatile @Nullable Verdict lastVerdict;

  Authorizer(Services services, Configuration configuration, Grants grants, Approver approver) {
    this.services = services;
    this.configuration = configuration;
    this.grants = grants;
    this.approver = approver;
  }

  /** Throws on a deny. */
  Verdict decide(Subject subject) throws ToolException {
    return decide(configuration, subject);
  }

  /** Whether a PermissionRequest hook approved. Throws if it refused. */
  boolean approvedBy(Ruling ruling, Subject subject) throws ToolException {
    HookDecision decision = ruling.decision();
    if (decision == null || decision.permission() == Permission.ASK) {
      return false;
    }
    if (decision.permission() == Permission.DENY) {
      lastVerdict =
          new Verdict(Permission.DENY, decision.reason(), null, null, List.of(), List.of());
      throw denied(subject, decision.reason());
    }
    grants.allow(ruling.sessionRules());
    return true;
  }

  /** Returns only if the person approves. */
  void ask(PreparedCall<?, ?> call, Subject subject, Verdict verdict, ToolContext context)
      throws ToolException, InterruptedException {
    if (configuration.policy().mode(grants) == PermissionMode.DONT_ASK) {
      throw unapproved(subject, verdict, "mode dontAsk does not ask");
    }
    List<Path> shown = realPaths(subject);
    Approver.Answer answer =
        approver.equals(Approver.NOBODY)
            ? Approver.Answer.UNANSWERED
            : approver.approve(
                new Approver.Request(
                    call.tool(),
                    call.json(),
                    subject.accesses(),
                    verdict,
                    preview(call, subject, context)));
    switch (answer) {
      case UNANSWERED -> throw unapproved(subject, verdict, "there is nobody to ask");
      case NO ->
          throw new ToolException(
              ErrorKind.DENIED, "The user declined this call to " + subject.tool() + ".");
      case SESSION -> grants.allow(verdict.suggestedRules());
      case ALWAYS -> save(verdict.suggestedRules());
      case ONCE -> {}
    }
    // A person may take minutes, in which a link can move or a deny rule appear.
    decide(services.configuration().current(), subject);
    if (!realPaths(subject).equals(shown)) {
      throw denied(
          subject,
          "A link changed while the question was open, so the call would reach another file than the one approved. Call again.");
    }
    lastVerdict = verdict;
  }

  private static List<Path> realPaths(Subject subject) {
    List<Path> paths = new ArrayList<>();
    for (Access access : subject.accesses()) {
      if (access instanceof Access.Write write) {
        paths.add(RealPath.of(write.path()));
      } else if (access instanceof Access.Read read) {
        paths.add(RealPath.of(read.path()));
      }
    }
    return paths;
  }

  @Nullable Verdict lastVerdict() {
    return lastVerdict;
  }

  /**
   * A call that is bound to fail spares the person its question, unless the failure could quote a
   * file that the caller may not read unasked. Then only the person sees it.
   */
  private @Nullable String preview(PreparedCall<?, ?> call, Subject subject, ToolContext context)
      throws ToolException {
    try {
      return call.preview(context).orElse(null);
    } catch (ToolException failure) {
      if (couldReadUnasked(subject)) {
        throw failure;
      }
      return "This call will probably fail, and tell the caller:\n" + failure.getMessage();
    }
  }

  private boolean couldReadUnasked(Subject subject) {
    List<Access> reads = new ArrayList<>();
    for (Access access : subject.accesses()) {
      if (access instanceof Access.Write write) {
        reads.add(Access.read(write.path()));
      } else if (access instanceof Access.Read) {
        reads.add(access);
      }
    }
    Subject reading =
        new Subject(
            subject.tool(),
            subject.origin(),
            subject.input(),
            reads,
            Permission.ALLOW,
            "",
            null,
            false);
    return reads.isEmpty()
        || configuration.policy().decide(reading, grants).permission() == Permission.ALLOW;
  }

  private Verdict decide(Configuration rules, Subject subject) throws ToolException {
    Verdict verdict = rules.policy().decide(subject, grants);
    lastVerdict = verdict;
    if (verdict.permission() == Permission.DENY) {
      throw denied(subject, verdict.reason());
    }
    return verdict;
  }

  private void save(List<String> rules) throws ToolException, InterruptedException {
    if (rules.isEmpty()) {
      return;
    }
    try {
      SettingsEditor editor =
          new SettingsEditor(services.configuration().current().settings(), services.files());
      Path file = editor.addRules(Scope.LOCAL, Permission.ALLOW, rules);
      if (services.configuration().reload().settings().trust().isTrusted()) {
        return;
      }
      services
          .notices()
          .accept("Saved in " + file + ". Later sessions use it after: toolhost trust");
    } catch (ToolException e) {
      services.notices().accept("Allowed for this session only. " + e.getMessage());
    }
    grants.allow(rules);
  }

  private static ToolException denied(Subject subject, String reason) {
    return new ToolException(ErrorKind.DENIED, subject.tool() + " was denied. " + reason);
  }

  private boolean wouldBypassAllow(Subject subject) {
    Grants bypassing = new Grants();
    bypassing.setMode(PermissionMode.BYPASS_PERMISSIONS);
    return configuration.settings().bypassDisabledBy().isEmpty()
        && configuration.policy().decide(subject, bypassing).permission() == Permission.ALLOW;
  }

  private ToolException unapproved(Subject subject, Verdict verdict, String why) {
    StringBuilder message =
        new StringBuilder(subject.tool() + " needs approval, and " + why + ". " + verdict.reason());
    if (verdict.suggestedRules().isEmpty()) {
      message
          .append("\nRun it from a terminal to approve it")
          .append(
              wouldBypassAllow(subject)
                  ? ", or pass --yes or --allow " + subject.tool() + "."
                  : ".");
    } else {
      message.append("\nTo allow it, pass");
      for (String rule : verdict.suggestedRules()) {
        message.append(" --allow ").append(ShellQuote.of(rule));
      }
      message.append(", or add the same to permissions.allow in your settings.");
    }
    return new ToolException(ErrorKind.NEEDS_APPROVAL, message.toString());
  }
}
