package dev.toolhost.runtime.permission;

import dev.toolhost.api.Access;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.shell.ScriptReader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads scripts, and has each one judged. */
final class ShellJudge {
  private final @Nullable String home;
  private final CommandJudge commands;
  private final ScriptReader reader;

  ShellJudge(PathJudge paths, Settings settings, List<Path> cacheFolders) {
    home = settings.environment().get("HOME");
    commands = new CommandJudge(paths, settings.trust().isGranted());
    reader = new ScriptReader(cacheFolders, home);
  }

  /** Adds at least one finding, and says whether the script is known to change nothing. */
  boolean judge(Call call, Access.Shell shell, List<Finding> findings) {
    ScriptReader.Script script = reader.read(shell.script(), shell.directory());
    return new ScriptJudge(call, shell.script(), script, commands, home).judge(findings);
  }
}
