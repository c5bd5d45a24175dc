package dev.toolhost.runtime.permission;

import dev.toolhost.api.Access;
import dev.toolhost.api.Permission;
import dev.toolhost.runtime.permission.Finding.Step;
import dev.toolhost.runtime.settings.PermissionMode;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges the reading and writing of files. */
record PathJudge(Workspace workspace, ProtectedPaths protectedPaths, Path spillFolder) {

  /** A path that the tool declares. */
  Finding judge(Call call, Target target, boolean write) {
    Finding found = objection(call, target, write);
    return found != null ? found : permit(call, target, write, false);
  }

  /** What stands against an access, whatever allows it. */
  @Nullable Finding objection(Call call, Target target, boolean write) {
    Rule rule = call.rules().restriction(target, write, call.subject());
    if (protectedPaths.isTokenStore(target) && (rule == null || rule.effect() != Permission.DENY)) {
      return Finding.of(
          Step.DENIED,
          target.describe(write),
          target.link() + " is in toolhost's token store, which no tool may read or write.");
    }
    if (rule != null) {
      return Finding.byRule(rule, target.describe(write));
    }
    if (write && protectedPaths.covers(target)) {
      String what = target.describe(true);
      return Finding.of(
          Step.MUST_ASK, what, "A protected path always needs approval: " + what + ".");
    }
    return null;
  }

  /**
   * What allows an access to which there is no objection.
   *
   * @param byShell a script makes it, so it is allowed wherever Read or Edit would be
   */
  Finding permit(Call call, Target target, boolean write, boolean byShell) {
    String what = target.describe(write);
    Rule rule = covering(call, target, write, byShell);
    Finding granted = rule == null ? call.blanketGrant(what) : Finding.byRule(rule, what);
    if (granted != null) {
      return granted;
    }
    if (!isInside(target.real(), write)) {
      return new Finding(
          Step.OUTSIDE,
          what,
          "Outside the working directories: " + what + ".",
          null,
          remedies(target, write));
    }
    if (call.mode() == PermissionMode.ACCEPT_EDITS && (write || writes(call.subject()))) {
      return Finding.of(Step.GRANTED, what, "Mode acceptEdits allows " + what + ".");
    }
    if (byShell && !write) {
      return Finding.of(Step.NEEDS_NO_GRANT, what, "Inside the working directories: " + what + ".");
    }
    return call.ownAnswer(
        what, call.subject().own() == Permission.ALLOW ? List.of() : remedies(target, write));
  }

  boolean isInside(Path path, boolean write) {
    return workspace.contains(path) || (!write && path.startsWith(spillFolder));
  }

  /** An allow rule for the real file, provided that the link to it is open to the call as well. */
  @Nullable Rule covering(Call call, Target target, boolean write, boolean byShell) {
    List<String> spellings = target.spellings();
    Rule rule = allowRule(call, spellings.get(spellings.size() - 1), write, byShell);
    if (rule == null || !target.isLinked()) {
      return rule;
    }
    boolean linkIsFree =
        isInside(target.link(), write) && (!write || call.mode() == PermissionMode.ACCEPT_EDITS);
    return linkIsFree || allowRule(call, spellings.get(0), write, byShell) != null ? rule : null;
  }

  private static @Nullable Rule allowRule(Call call, String path, boolean write, boolean byShell) {
    return call.allowRule(
        RuleSet.Side::paths,
        rule -> {
          if (!(rule.specifier() instanceof PathPattern pattern)) {
            return byShell && write == (rule.family() == Rule.Family.WRITE);
          }
          return pattern.matches(path) && grants(rule, write, byShell, call.subject());
        });
  }

  private static boolean grants(Rule rule, boolean write, boolean byShell, Subject subject) {
    if (rule.family() == Rule.Family.READ) {
      return !write;
    }
    return rule.tool().name().equals("Edit")
        || (byShell && write && rule.family() == Rule.Family.WRITE)
        || rule.tool().matches(subject.tool(), subject.origin(), false);
  }

  private List<String> remedies(Target target, boolean write) {
    String start = write ? "Edit(" : "Read(";
    String real = start + workspace.rulePath(target.real()) + ")";
    return target.isLinked() && (write || !workspace.contains(target.link()))
        ? List.of(start + workspace.rulePath(target.link()) + ")", real)
        : List.of(real);
  }

  private static boolean writes(Subject subject) {
    for (Access access : subject.accesses()) {
      if (access instanceof Access.Write) {
        return true;
      }
    }
    return false;
  }
}
