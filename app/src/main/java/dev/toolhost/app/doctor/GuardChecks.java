package dev.toolhost.app.doctor;

import dev.toolhost.api.ProcessStarter;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.hook.Hooks;
import dev.toolhost.runtime.sandbox.Sandbox;
import java.util.List;
import java.util.Optional;

/** Checks the hooks, without running them, and tries the sandbox. */
final class GuardChecks {
  private GuardChecks() {}

  static void run(Configuration configuration, ProcessStarter processes, Report report) {
    hooks(configuration.hooks(), report);
    sandbox(configuration, processes, report);
  }

  private static void hooks(Hooks hooks, Report report) {
    hooks
        .warnings()
        .forEach(warning -> report.warning("hooks", warning, "Correct or remove the hook."));
    List<Hooks.Description> all = hooks.describe();
    if (all.isEmpty()) {
      report.ok("hooks", "None is in force.");
    }
    for (Hooks.Description hook : all) {
      String label = (hook.event() + " " + hook.matcher()).strip() + ": " + hook.command();
      if (hook.problem() == null) {
        report.ok("hooks", label);
      } else {
        report.problem(
            "hooks",
            label + "\nIt cannot start: " + hook.problem(),
            "Create the program and make it executable (chmod +x), or correct the hook in "
                + hook.source().label()
                + ".");
      }
    }
  }

  private static void sandbox(
      Configuration configuration, ProcessStarter processes, Report report) {
    Sandbox sandbox = configuration.sandbox();
    sandbox
        .warnings()
        .forEach(warning -> report.warning("sandbox", warning, "Correct or remove the setting."));
    Optional<String> failure = sandbox.check(processes);
    if (!sandbox.isEnabled()) {
      report.ok(
          "sandbox",
          "Off, so commands run with all your rights. "
              + failure
                  .map(reason -> "It would not work here: " + reason)
                  .orElse("It would work here, with \"sandbox\": {\"enabled\": true}."));
    } else if (failure.isPresent()) {
      report.problem(
          "sandbox",
          "No command can run: " + failure.get(),
          "Put that right, or set sandbox.enabled to false to run commands unconfined.");
    } else {
      report.ok("sandbox", "On, and a trial command ran in it.");
    }
  }
}
