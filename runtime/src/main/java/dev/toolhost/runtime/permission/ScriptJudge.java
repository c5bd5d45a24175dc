package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import dev.toolhost.api.Shortened;
import dev.toolhost.runtime.permission.Finding.Step;
import dev.toolhost.runtime.shell.Action;
import dev.toolhost.runtime.shell.ScriptReader;
import dev.toolhost.runtime.shell.Trait;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges one script, one action at a time. */
final class ScriptJudge {
  private static final int MAX_SHOWN = 200;

  private final Call call;
  private final String text;
  private final ScriptReader.Script script;
  private final CommandJudge commands;
  private final ShellPaths names;
  private final ShellFiles files;
  private final @Nullable Rule verbatim;
  private final List<Finding> findings = new ArrayList<>();
  private boolean readOnly = true;

  ScriptJudge(
      Call call,
      String text,
      ScriptReader.Script script,
      CommandJudge commands,
      @Nullable String home) {
    this.call = call;
    this.text = text;
    this.script = script;
    this.commands = commands;
    Listings listings = new Listings();
    names = new ShellPaths(commands.paths().workspace(), home, script.traits(), listings);
    files = new ShellFiles(commands.paths(), listings);
    verbatim =
        call.allowRule(
            RuleSet.Side::commands,
            rule ->
                rule.specifier() instanceof CommandPattern pattern
                    && pattern.matchesScript(text, false));
  }

  /** Adds at least one finding, and says whether the script is known to change nothing. */
  boolean judge(List<Finding> all) {
    String what = quote(text);
    addObjectionsToWhole(what);
    boolean hasHereDocument = text.contains("<<");
    for (Action action : script.actions()) {
      if (action instanceof Action.Command command) {
        command(command, hasHereDocument);
      } else if (action instanceof Action.Redirect redirect) {
        redirect(redirect);
      } else if (action instanceof Action.Unclear unclear) {
        findings.add(unclear(unclear));
        readOnly = false;
      }
    }
    if (script.traits().contains(Trait.EXPANDS_VARIABLES) && needsNoGrant()) {
      findings.add(grantedOr(what, "it can show what a variable holds"));
    }
    if (findings.isEmpty()) {
      findings.add(Finding.of(Step.NEEDS_NO_GRANT, what, "The script runs no command."));
    }
    all.addAll(findings);
    return readOnly;
  }

  private boolean needsNoGrant() {
    return call.subject().own() != Permission.ALLOW
        && findings.stream().allMatch(finding -> finding.step() == Step.NEEDS_NO_GRANT);
  }

  private void addObjectionsToWhole(String what) {
    for (Rule rule : call.rules().restricting.commands()) {
      if (script.grammarFailure() != null && rule.effect() == Permission.DENY) {
        findings.add(
            new Finding(
                Step.DENIED,
                what,
                rule.citation()
                    + " cannot be checked, because the shell grammar did not load: "
                    + script.grammarFailure(),
                rule,
                List.of()));
        return;
      }
      if (!(rule.specifier() instanceof CommandPattern pattern)
          || pattern.matchesScript(text, true)) {
        findings.add(Finding.byRule(rule, what));
      }
    }
  }

  private void command(Action.Command command, boolean hasHereDocument) {
    List<ShellPaths.Named> operands = new ArrayList<>();
    for (Action.FileUse use : command.operands()) {
      operands.add(names.resolve(use, command.folders(), !readOnly));
    }
    String what = quote(command.source());
    Finding found = CommandJudge.objection(call, command, what);
    if (found == null && !command.nested()) {
      found = grant(what);
      found = found == null ? commands.permit(call, command, operands, what) : found;
    }
    if (found != null) {
      // A saved rule for "python3 -" would approve every later here-document as well.
      findings.add(hasHereDocument ? found.withoutRemedies() : found);
    }
    for (ShellPaths.Named named : operands) {
      files.addObjections(call, named, findings);
    }
    readOnly &= commands.isReadOnly(command);
  }

  private void redirect(Action.Redirect redirect) {
    Action.FileUse use = redirect.file();
    ShellPaths.Named named = names.resolve(use, redirect.folders(), !readOnly);
    if (named.complete() && named.targets().isEmpty()) {
      return;
    }
    readOnly &= !use.write();
    int before = findings.size();
    files.addObjections(call, named, findings);
    if (findings.size() > before || redirect.nested()) {
      return;
    }
    String what = ShellFiles.describe(use);
    if (grant(what) != null || !named.complete() || !use.path().isLiteral()) {
      findings.add(grantedOr(what, "which file that is cannot be known beforehand"));
    } else {
      for (Target target : named.targets()) {
        findings.add(commands.paths().permit(call, target, use.write(), true));
      }
    }
  }

  private Finding unclear(Action.Unclear unclear) {
    String grammarFailure = script.grammarFailure();
    String what = quote(unclear.source());
    String why =
        grammarFailure == null
            ? unclear.why()
            : "the shell grammar did not load (" + grammarFailure + ")";
    if (unclear.hidesCommands()) {
      List<Rule> rules = call.rules().restricting.commands();
      Rule rule = rules.isEmpty() ? ShellFiles.anyRule(call, false, "/") : rules.get(0);
      rule = rule == null ? ShellFiles.anyRule(call, true, "/") : rule;
      if (rule != null) {
        return Finding.inDoubt(rule, what, why);
      }
    }
    Finding granted = unclear.wholeScript() ? waiver(what) : grant(what);
    return granted != null
        ? granted
        : Finding.of(Step.NOT_COVERED, what, what + " needs approval: " + why + ".");
  }

  private Finding grantedOr(String what, String obstacle) {
    Finding granted = grant(what);
    return granted != null
        ? granted
        : Finding.of(Step.NOT_COVERED, what, "No rule allows " + what + ": " + obstacle + ".");
  }

  /** What allows the script as a whole. */
  private @Nullable Finding grant(String what) {
    if (verbatim != null) {
      return Finding.byRule(verbatim, what);
    }
    Finding granted = call.blanketGrant(what);
    return granted == null ? waiver(what) : granted;
  }

  private @Nullable Finding waiver(String what) {
    return call.subject().sandboxAllows()
        ? Finding.of(Step.GRANTED, what, "autoAllowBashIfSandboxed allows " + what + ".")
        : call.waiver(what);
  }

  private static String quote(String source) {
    return "`" + Shortened.to(source, MAX_SHOWN, "...") + "`";
  }
}
