package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.runtime.permission.Finding.Step;
import dev.toolhost.runtime.shell.Action.FileUse;
import dev.toolhost.runtime.shell.Action.Reach;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what deny and ask rules and protected paths have against the files that a script names. */
record ShellFiles(PathJudge paths, Listings listings) {
  void addObjections(Call call, ShellPaths.Named named, List<Finding> findings) {
    FileUse use = named.use();
    for (Target target : named.targets()) {
      Finding objection = paths.objection(call, target, use.write());
      if (objection == null
          && (use.write() ? use.reach() != Reach.ITSELF : use.reach() == Reach.CONTENT_BELOW)) {
        objection = below(call, target, use);
      }
      if (objection != null) {
        Rule rule = objection.rule();
        findings.add(
            named.ifFolder() && rule != null
                ? Finding.inDoubt(
                    rule, objection.subject(), use.path().text() + " may be a folder by then")
                : objection);
      }
    }
    Rule rule = named.complete() ? null : anyRule(call, use.write(), "/");
    if (rule != null) {
      findings.add(
          Finding.inDoubt(rule, describe(use), "which file that is cannot be known beforehand"));
    }
  }

  static String describe(FileUse use) {
    return (use.write() ? "writing " : "reading ")
        + (use.path().text().isEmpty() ? "files named by its input" : use.path().text());
  }

  /** A deny or ask rule on paths that could match in this folder, and that no sandbox enforces. */
  static @Nullable Rule anyRule(Call call, boolean write, String folder) {
    for (Rule rule : call.rules().restricting.paths()) {
      boolean enforced =
          call.subject().sandboxAllows() && rule.effect() == Permission.DENY && !rule.isBare();
      boolean reaches =
          !(rule.specifier() instanceof PathPattern pattern) || pattern.reachesInto(folder);
      // A Read rule stops writes only because an edit shows the file; the shell's do not.
      if (!enforced
          && reaches
          && RuleSet.governs(rule, write, call.subject())
          && !(write && rule.family() == Rule.Family.READ)) {
        return rule;
      }
    }
    return null;
  }

  private @Nullable Finding below(Call call, Target folder, FileUse use) {
    boolean write = use.write();
    if (!Files.isDirectory(folder.real())) {
      return null;
    }
    String what = folder.describe(write);
    Path tokens = paths.protectedPaths().tokenStore();
    if (write
        ? use.reach() == Reach.CONTENT_BELOW && paths.protectedPaths().isCritical(folder)
        : tokens.startsWith(folder.real()) && Files.exists(tokens)) {
      return Finding.of(
          Step.MUST_ASK,
          what,
          "A folder that holds protected paths always needs approval: " + what + ".");
    }
    Rule possible = anyRule(call, write, PathPattern.text(folder.real()));
    if (possible == null) {
      return null;
    }
    Deque<Path> open = new ArrayDeque<>(List.of(folder.real()));
    for (int seen = 0; !open.isEmpty(); seen++) {
      Path entry = open.remove();
      Rule rule =
          call.rules()
              .restriction(
                  Target.of(entry, Files.isSymbolicLink(entry) ? RealPath.of(entry) : entry),
                  write,
                  call.subject());
      if (rule != null || seen + open.size() > Listings.MAX_PER_WORD) {
        return Finding.inDoubt(
            rule == null ? possible : rule,
            what,
            "it reaches into folders, and "
                + (rule == null
                    ? "this one is too large to check"
                    : "this one holds a file that the rule covers"));
      }
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        open.addAll(listings.of(entry));
      }
    }
    return listings.areSpent()
        ? Finding.inDoubt(possible, what, "the script reaches into too many folders to check")
        : null;
  }
}
