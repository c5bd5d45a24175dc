package dev.toolhost.runtime.permission;

import dev.toolhost.api.Access;
import dev.toolhost.api.Permission;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Says which entries a walk may show, for a call that was let through. Does no I/O. */
final class ReadFilter implements BiPredicate<Path, Path> {
  private final Call call;
  private final PathJudge paths;
  private final List<Path> approved = new ArrayList<>();
  private final List<Integer> hidingRules = new ArrayList<>();
  private final boolean mayLeave;

  ReadFilter(Call call, PathJudge paths) {
    this.call = call;
    this.paths = paths;
    mayLeave = call.blanketGrant("") != null;
    List<Target> declared = new ArrayList<>();
    for (Access access : call.subject().accesses()) {
      if (access instanceof Access.Read read) {
        Target target = paths.workspace().locate(read.path());
        declared.add(target);
        approved.add(target.real());
      }
    }
    List<Rule> rules = call.rules().restricting.paths();
    for (int i = 0; i < rules.size(); i++) {
      // An ask rule hides its files, unless it is the one that the user has just answered.
      if (RuleSet.governs(rules.get(i), false, call.subject())
          && (rules.get(i).effect() == Permission.DENY || !firesOnAny(i, declared))) {
        hidingRules.add(i);
      }
    }
  }

  @Override
  public boolean test(Path path, Path realPath) {
    if (realPath.startsWith(paths.protectedPaths().tokenStore())) {
      return false;
    }
    if (!hidingRules.isEmpty()) {
      Target target = Target.of(path.normalize(), realPath);
      for (int rule : hidingRules) {
        if (call.rules().fires(rule, target)) {
          return false;
        }
      }
    }
    for (Path root : approved) {
      if (realPath.startsWith(root)) {
        return true;
      }
    }
    return mayLeave
        || paths.isInside(realPath, false)
        || paths.covering(call, Target.of(realPath, realPath), false, false) != null;
  }

  private boolean firesOnAny(int rule, List<Target> targets) {
    for (Target target : targets) {
      if (call.rules().fires(rule, target)) {
        return true;
      }
    }
    return false;
  }
}
