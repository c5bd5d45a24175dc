package dev.toolhost.app.cli;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.settings.PermissionMode;
import java.nio.file.Path;
import java.util.List;

/** The flags that every subcommand takes. */
final class CommonFlags {
  private static final List<String> SETTINGS =
      List.of(
          "--settings",
          "--allow",
          "--deny",
          "--permission-mode",
          "--yes",
          "--add-dir",
          "--project",
          "--session");

  private CommonFlags() {}

  static void define(Syntax syntax) {
    syntax
        .repeatable("--settings", "FILE", "Load this settings file too, as trusted.")
        .choice(
            "--output", List.of("text", "json", "yaml"), "The format of results. Default: text.")
        .repeatable("--allow", "RULE", "Allow calls that match, such as 'Bash(make *)'.")
        .repeatable("--deny", "RULE", "Deny calls that match, such as 'Read(.env)'.")
        .option(
            "--permission-mode",
            "MODE",
            "default, acceptEdits, plan, dontAsk or bypassPermissions.")
        .flag("--yes", "Short for --permission-mode bypassPermissions.")
        .repeatable("--add-dir", "DIR", "Count this folder as a working directory.")
        .option("--project", "DIR", "The project root. Default: found upward from here.")
        .option("--session", "NAME", "Keep todos, and what was read, under this name.")
        .flag("--verbose", "Report timings, and the stack trace of an internal error.");
  }

  /** For a command whose host and session are already open. */
  static void refuseSettings(Options options, Subcommand command) throws ToolException {
    for (String flag : SETTINGS) {
      boolean isFilter = flag.equals("--session") && command.name().equals("log");
      if (options.has(flag) && !isFilter) {
        throw Options.usage(
            flag
                + " applies only when toolhost starts. Here, use /permissions for rules and /mode for the mode.");
      }
    }
  }

  static HostBuilder host(Options options, Invocation invocation) throws ToolException {
    String mode = options.value("--permission-mode");
    if (options.has("--yes")) {
      String bypass = PermissionMode.BYPASS_PERMISSIONS.key();
      if (mode != null && !mode.equals(bypass)) {
        throw Options.usage(
            "--yes means mode "
                + bypass
                + ", so it cannot go with --permission-mode "
                + mode
                + ".");
      }
      mode = bypass;
    }
    HostBuilder builder =
        ToolHost.builder()
            .directory(invocation.directory())
            .environment(invocation.environment())
            .mode(mode)
            .allow(options.values("--allow").toArray(new String[0]))
            .deny(options.values("--deny").toArray(new String[0]));
    for (String file : options.values("--settings")) {
      builder.settings(Path.of(file));
    }
    for (String folder : options.values("--add-dir")) {
      builder.addDirectory(Path.of(folder));
    }
    String project = options.value("--project");
    return project == null ? builder : builder.project(Path.of(project));
  }
}
