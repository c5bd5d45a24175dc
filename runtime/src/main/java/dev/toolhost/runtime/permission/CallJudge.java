package dev.toolhost.runtime.permission;

import dev.toolhost.api.Access;
import dev.toolhost.api.Permission;
import dev.toolhost.runtime.permission.Finding.Step;
import dev.toolhost.runtime.settings.PermissionMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges a call as a whole, and then each of its accesses. */
record CallJudge(PathJudge paths, ShellJudge shell) {

  /** Never empty. */
  List<Finding> judge(Call call) {
    Subject subject = call.subject();
    List<Finding> findings = new ArrayList<>();
    addObjections(call, findings);
    boolean readOnly = true;
    for (Access access : subject.accesses()) {
      readOnly &= judge(call, access, findings);
    }
    if (subject.accesses().isEmpty()) {
      findings.add(byName(call, subject.tool()));
    }
    if (call.mode() == PermissionMode.PLAN && !readOnly) {
      findings.add(
          Finding.of(
              Step.PLAN_MODE,
              subject.tool(),
              "Mode plan runs only calls that are known to be read-only, and this "
                  + subject.tool()
                  + " call is not."));
    }
    return findings;
  }

  private static void addObjections(Call call, List<Finding> findings) {
    Subject subject = call.subject();
    Rule rule = first(call.rules().restricting.calls(), call::namesCall);
    if (rule != null) {
      findings.add(Finding.byRule(rule, subject.tool()));
    }
    HookDecision hook = subject.hook();
    if (hook != null && hook.permission() != Permission.ALLOW) {
      boolean denies = hook.permission() == Permission.DENY;
      findings.add(Finding.of(denies ? Step.DENIED : Step.MUST_ASK, subject.tool(), hook.reason()));
    }
    if (subject.own() == Permission.DENY) {
      findings.add(Finding.of(Step.DENIED, subject.tool(), subject.denialReason()));
    }
  }

  /** Adds the findings on one access, and says whether that is known to change nothing. */
  private boolean judge(Call call, Access access, List<Finding> findings) {
    if (access instanceof Access.Shell script) {
      return shell.judge(call, script, findings);
    }
    if (access instanceof Access.Read read) {
      findings.add(paths.judge(call, paths.workspace().locate(read.path()), false));
    } else if (access instanceof Access.Fetch fetch) {
      findings.add(fetch(call, DomainPattern.hostOf(fetch.url())));
    } else if (access instanceof Access.ServerResource resource) {
      findings.add(resource(call, resource));
    } else {
      findings.add(
          access instanceof Access.Write write
              ? paths.judge(call, paths.workspace().locate(write.path()), true)
              : byName(call, call.subject().tool()));
      return false;
    }
    return true;
  }

  private static Finding fetch(Call call, String host) {
    String what = "fetching from " + host;
    Predicate<Rule> namesHost =
        rule -> rule.specifier() instanceof DomainPattern domain && domain.matches(host);
    Rule rule = first(call.rules().restricting.hosts(), namesHost.or(Rule::isBare));
    if (rule == null) {
      rule = call.allowRule(RuleSet.Side::hosts, namesHost);
    }
    Finding found = rule == null ? call.blanketGrant(what) : Finding.byRule(rule, what);
    return found != null
        ? found
        : call.ownAnswer(
            what, host.contains("*") ? List.of() : List.of("WebFetch(domain:" + host + ")"));
  }

  private static Finding resource(Call call, Access.ServerResource resource) {
    String what = "reading " + resource.uri() + " from server " + resource.server();
    Rule rule =
        first(
            call.rules().restricting.calls(),
            r -> r.isBare() && r.tool().namesWholeServer(resource.server()));
    return rule == null ? byName(call, what) : Finding.byRule(rule, what);
  }

  private static Finding byName(Call call, String what) {
    Finding granted = call.blanketGrant(what);
    return granted != null ? granted : call.ownAnswer(what, List.of(call.subject().tool()));
  }

  private static @Nullable Rule first(List<Rule> rules, Predicate<Rule> test) {
    for (Rule rule : rules) {
      if (test.test(rule)) {
        return rule;
      }
    }
    return null;
  }
}
