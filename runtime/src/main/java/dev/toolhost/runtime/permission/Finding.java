package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The judgement of one thing that a call does.
 *
 * @param remedies allow rules that might turn this finding's question into a yes
 */
record Finding(
    Step step, String subject, String reason, @Nullable Rule rule, List<String> remedies) {
  /** Strictest first. The strictest finding decides the call. */
  enum Step {
    DENIED(Permission.DENY),
    PLAN_MODE(Permission.DENY),
    /** No allow rule or mode lifts it. */
    MUST_ASK(Permission.ASK),
    OUTSIDE(Permission.ASK),
    NOT_COVERED(Permission.ASK),
    GRANTED(Permission.ALLOW),
    NEEDS_NO_GRANT(Permission.ALLOW);

    final Permission permission;

    Step(Permission permission) {
      this.permission = permission;
    }
  }

  static Finding of(Step step, String subject, String reason) {
    return new Finding(step, subject, reason, null, List.of());
  }

  static Finding byRule(Rule rule, String subject) {
    if (rule.effect() == Permission.ALLOW) {
      return new Finding(
          Step.GRANTED, subject, rule.citation() + " allows " + subject + ".", rule, List.of());
    }
    boolean denies = rule.effect() == Permission.DENY;
    String reason =
        rule.citation() + (denies ? " denies " : " requires approval for ") + subject + ".";
    return new Finding(denies ? Step.DENIED : Step.MUST_ASK, subject, reason, rule, List.of());
  }

  /** A deny or ask rule may apply, and only running the call would tell. */
  static Finding inDoubt(Rule rule, String subject, String why) {
    String reason = rule.citation() + " may apply to " + subject + ": " + why + ".";
    return new Finding(Step.MUST_ASK, subject, reason, rule, List.of());
  }

  static Finding notCovered(String subject, List<String> remedies) {
    return new Finding(
        Step.NOT_COVERED, subject, "No rule allows " + subject + ".", null, remedies);
  }

  Finding withoutRemedies() {
    return new Finding(step, subject, reason, rule, List.of());
  }

  boolean allows() {
    return step.permission == Permission.ALLOW;
  }

  boolean isStricterThan(Finding other) {
    return step.compareTo(other.step) < 0;
  }
}
