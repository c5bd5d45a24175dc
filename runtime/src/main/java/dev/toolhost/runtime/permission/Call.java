package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import dev.toolhost.runtime.settings.PermissionMode;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One call with everything that it is judged by.
 *
 * @param grants further allow rules: the session's, and any being tried as a suggestion
 */
record Call(Subject subject, PermissionMode mode, RuleSet rules, List<RuleSet> grants) {

  /** The first allow rule of one kind that passes the test. */
  @Nullable Rule allowRule(Function<RuleSet.Side, List<Rule>> kind, Predicate<Rule> covers) {
    for (int i = -1; i < grants.size(); i++) {
      for (Rule rule : kind.apply((i < 0 ? rules : grants.get(i)).allowing)) {
        if (covers.test(rule)) {
          return rule;
        }
      }
    }
    return null;
  }

  /** A hook or mode that allows the call, whatever it does. */
  @Nullable Finding waiver(String what) {
    HookDecision hook = subject.hook();
    if (hook != null && hook.permission() == Permission.ALLOW) {
      return Finding.of(Finding.Step.GRANTED, what, hook.reason());
    }
    return mode == PermissionMode.BYPASS_PERMISSIONS
        ? Finding.of(Finding.Step.GRANTED, what, "Mode bypassPermissions allows " + what + ".")
        : null;
  }

  /** A rule that names the tool, or else a {@link #waiver}. */
  @Nullable Finding blanketGrant(String what) {
    Rule rule = allowRule(RuleSet.Side::calls, this::namesCall);
    return rule == null ? waiver(what) : Finding.byRule(rule, what);
  }

  /** The last step, where the tool itself decides. */
  Finding ownAnswer(String what, List<String> remedies) {
    return subject.own() == Permission.ALLOW
        ? Finding.of(Finding.Step.NEEDS_NO_GRANT, what, subject.tool() + " needs no approval here.")
        : Finding.notCovered(what, remedies);
  }

  boolean namesCall(Rule rule) {
    if (!rule.tool().matches(subject.tool(), subject.origin(), rule.restricts())) {
      return false;
    }
    return !(rule.specifier() instanceof ArgumentPattern argument)
        || (rule.restricts()
            ? argument.firesOn(subject.input())
            : argument.covers(subject.input()));
  }
}
