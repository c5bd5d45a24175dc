package dev.toolhost.app.doctor;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.util.List;

/** Runs every check that the state of the settings allows. Exits 1 if any finds a problem. */
public final class DoctorCommand implements Subcommand {
  @Override
  public String name() {
    return "doctor";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about(
            "Check the installation and the settings, and say how to fix them.",
            "It starts trusted servers and plugins, and runs no tool or hook. Exits 1 if it finds a problem.")
        .examples("toolhost doctor", "toolhost doctor --settings .claude/settings.json");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    SettingsRequest request = context.hostBuilder().request();
    Report report = new Report();
    InstallationChecks.run(request, report);
    // The report gives each of the settings' warnings under its own heading.
    context.redirectNotices(notice -> {});
    Configuration configuration = null;
    try {
      configuration = context.host().configuration().current();
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.USAGE) {
        throw e;
      }
      SettingsChecks.afterFailure(request, e, report);
    }
    if (configuration != null) {
      SettingsChecks.run(configuration, report);
      ExtensionChecks.run(context.host().extensions(), report);
      List<ServerStatus> servers =
          ServerChecks.run(configuration.settings(), context.workspace().mcp(), report);
      new RuleChecks(context.host(), configuration, servers, report).run();
      GuardChecks.run(configuration, context.host().processes(), report);
    }
    context.printer().answer(report.data(), report::text);
    return report.hasProblems() ? 1 : 0;
  }
}
