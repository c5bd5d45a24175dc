package dev.toolhost.app.daemon;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.runtime.settings.Settings;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A command's workspace, opened before it is known which process will run the command. */
record Preview(Settings settings, DaemonSettings daemon, List<String> notices) {
  /** Holds back the warnings, which only the process that runs the command should print. */
  static Preview open(CommandContext context) throws ToolException {
    List<String> notices = new CopyOnWriteArrayList<>();
    context.redirectNotices(notices::add);
    try {
      Settings settings = context.host().configuration().last().settings();
      DaemonSettings daemon = DaemonSettings.of(settings);
      notices.addAll(daemon.warnings());
      return new Preview(settings, daemon, notices);
    } finally {
      context.redirectNotices(context.printer()::notice);
    }
  }

  void printNotices(CommandContext context) {
    notices.forEach(context.printer()::notice);
  }
}
