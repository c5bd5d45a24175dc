package dev.toolhost.runtime.permission;

import dev.toolhost.api.Access;
import java.util.List;

/** Judges a script. */
record ShellJudge(PathJudge paths) {
  boolean judge(Call call, Access.Shell shell, List<Finding> findings) {
    String what = "`" + shell.script() + "`";
    for (Rule rule : call.rules().restricting.commands()) {
      findings.add(Finding.inDoubt(rule, what, "the script was not parsed"));
    }
    Finding granted = call.blanketGrant(what);
    findings.add(granted != null ? granted : Finding.notCovered(what, List.of()));
    return false;
  }
}
