package dev.toolhost.runtime.permission;

import dev.toolhost.api.Access;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Shortened;
import dev.toolhost.runtime.permission.Finding.Step;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.shell.Action;
import dev.toolhost.runtime.shell.ScriptReader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges a script, one action at a time. */
final class ShellJudge {
  private static final int MAX_SHOWN = 200;

  private final PathJudge paths;
  private final ShellFiles files;
  private final CommandJudge commands;
  private final ScriptReader reader;

  ShellJudge(PathJudge paths, Settings settings, List<Path> cacheFolders) {
    this.paths = paths;
    files = new ShellFiles(paths, settings.environment().get("HOME"));
    commands = new CommandJudge(paths, files, settings.trust().isGranted());
    reader = new ScriptReader(cacheFolders, settings.environment());
  }

  /** Adds at least one finding, and says whether the script is known to change nothing. */
  boolean judge(Call call, Access.Shell shell, List<Finding> findings) {
    ScriptReader.Script script = reader.read(shell.script(), shell.directory());
    String what = quote(shell.script());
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
        return false;
      }
      if (!(rule.specifier() instanceof CommandPattern pattern)
          || pattern.matchesScript(shell.script(), true)) {
        findings.add(Finding.byRule(rule, what));
      }
    }
    Rule verbatim =
        call.allowRule(
            RuleSet.Side::commands,
            rule ->
                rule.specifier() instanceof CommandPattern pattern
                    && pattern.matchesScript(shell.script(), false));
    boolean hasHereDocument = shell.script().contains("<<");
    boolean readOnly = true;
    for (Action action : script.actions()) {
      if (action instanceof Action.Command command) {
        command(call, command, verbatim, hasHereDocument, findings);
        readOnly &= commands.isReadOnly(command);
      } else if (action instanceof Action.Redirect redirect) {
        readOnly &= redirect(call, redirect, verbatim, findings);
      } else if (action instanceof Action.Unclear unclear) {
        findings.add(unclear(call, unclear, verbatim, script.grammarFailure()));
        readOnly = false;
      }
    }
    if (findings.isEmpty()) {
      findings.add(Finding.of(Step.NEEDS_NO_GRANT, what, "The script runs no command."));
    }
    return readOnly;
  }

  private void command(
      Call call,
      Action.Command command,
      @Nullable Rule verbatim,
      boolean hasHereDocument,
      List<Finding> findings) {
    String what = quote(command.source());
    Finding found = CommandJudge.objection(call, command, what);
    if (found == null && !command.nested()) {
      found = grant(call, verbatim, what);
      found = found == null ? commands.permit(call, command, what) : found;
    }
    if (found != null) {
      // A saved rule for "python3 -" would approve every later here-document as well.
      findings.add(hasHereDocument ? found.withoutRemedies() : found);
    }
    for (Action.FileUse use : command.operands()) {
      files.addObjections(call, use, files.resolve(use.path(), command.folders()), findings);
    }
  }

  /** Returns whether it writes no file. */
  private boolean redirect(
      Call call, Action.Redirect redirect, @Nullable Rule verbatim, List<Finding> findings) {
    Action.FileUse use = redirect.file();
    ShellFiles.Named named = files.resolve(use.path(), redirect.folders());
    if (named.complete() && named.targets().isEmpty()) {
      return true;
    }
    int before = findings.size();
    files.addObjections(call, use, named, findings);
    if (findings.size() == before && !redirect.nested()) {
      String what = ShellFiles.describe(use);
      Finding granted = grant(call, verbatim, what);
      if (granted != null) {
        findings.add(granted);
      } else if (!named.complete() || !use.path().isLiteral()) {
        findings.add(
            Finding.of(
                Step.NOT_COVERED,
                what,
                "No rule allows " + what + ": which file that is cannot be known beforehand."));
      } else {
        named
            .targets()
            .forEach(target -> findings.add(paths.permit(call, target, use.write(), true)));
      }
    }
    return !use.write();
  }

  private static Finding unclear(
      Call call, Action.Unclear unclear, @Nullable Rule verbatim, @Nullable String grammarFailure) {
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
    Finding granted = unclear.wholeScript() ? waiver(call, what) : grant(call, verbatim, what);
    return granted != null
        ? granted
        : Finding.of(Step.NOT_COVERED, what, what + " needs approval: " + why + ".");
  }

  /** What allows the script as a whole. */
  private static @Nullable Finding grant(Call call, @Nullable Rule verbatim, String what) {
    if (verbatim != null) {
      return Finding.byRule(verbatim, what);
    }
    Finding granted = call.blanketGrant(what);
    return granted == null ? waiver(call, what) : granted;
  }

  private static @Nullable Finding waiver(Call call, String what) {
    return call.subject().sandboxAllows()
        ? Finding.of(Step.GRANTED, what, "autoAllowBashIfSandboxed allows " + what + ".")
        : call.waiver(what);
  }

  private static String quote(String source) {
    return "`" + Shortened.to(source, MAX_SHOWN, "...") + "`";
  }
}
