package dev.toolhost.runtime.hook;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.process.Programs;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a hook into a command line. */
final class HookCommand {
  static final String PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR";

  private HookCommand() {}

  static List<String> of(Hook hook, Path projectRoot) {
    List<String> arguments = hook.arguments();
    if (arguments == null) {
      return List.of(shell(), "-c", hook.command());
    }
    List<String> line = new ArrayList<>(List.of(hook.command()));
    line.addAll(arguments);
    line.replaceAll(word -> word.replace("${" + PROJECT_VARIABLE + "}", projectRoot.toString()));
    return line;
  }

  static String shell() {
    return Programs.findInSystem("bash").map(Path::toString).orElse("sh");
  }

  /**
   * Checks the program of a hook that has {@code args}, or of a script that starts with a plain
   * path.
   */
  static @Nullable String problem(Hook hook, Settings settings) {
    Path root = settings.projectRoot();
    String program = of(hook, root).get(0);
    if (hook.arguments() == null) {
      Matcher path =
          Pattern.compile("(?s)(\\$\\{?" + PROJECT_VARIABLE + "}?|\\.)?(/[\\w./-]+)(\\s.*)?")
              .matcher(hook.command().strip().replace("\"", ""));
      if (!path.matches()) {
        return null;
      }
      program = (path.group(1) == null ? "" : root) + path.group(2);
    }
    try {
      Programs.require(program, root, settings.environment());
      return null;
    } catch (IOException e) {
      return ToolException.reason(e);
    }
  }
}
