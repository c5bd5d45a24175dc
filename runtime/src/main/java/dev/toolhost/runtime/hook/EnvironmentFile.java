package dev.toolhost.runtime.hook;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.runtime.process.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The private file, {@code CLAUDE_ENV_FILE}, to which SessionStart hooks append shell lines such as
 * {@code export A=b}.
 */
final class EnvironmentFile implements AutoCloseable {
  private static final Set<String> SHELLS_OWN = Set.of("_", "SHLVL", "PWD", "OLDPWD");

  private final Path path;

  EnvironmentFile() throws IOException {
    path = Files.createTempFile("toolhost-env-", ".sh");
  }

  Path path() {
    return path;
  }

  /**
   * Has a shell read the file, within the hook's time limit, and gives the variables that it
   * changed.
   */
  Map<String, String> exports(
      Hook hook, ProcessStarter processes, Path directory, Map<String, String> before)
      throws IOException, InterruptedException {
    if (Files.size(path) == 0) {
      return Map.of();
    }
    List<String> command =
        List.of(
            HookCommand.shell(),
            "-c",
            "set -a; . \"$0\" >&2; exec /usr/bin/env -0",
            path.toString());
    try (ChildProcess shell =
        processes.start(new ProcessStarter.Spec(command, directory, before, false))) {
      Reply reply = HookProcess.await(List.of(new HookProcess(hook, shell, new byte[0]))).get(0);
      if (reply.status() != 0) {
        throw new IOException(
            "the shell that read it "
                + Objects.requireNonNullElse(reply.trouble(), reply.errors()));
      }
      Map<String, String> changed = new HashMap<>();
      for (String variable : reply.output().split("\0", -1)) {
        String[] parts = variable.split("=", 2);
        if (parts.length == 2
            && !SHELLS_OWN.contains(parts[0])
            && !parts[0].startsWith(Processes.MARK_PREFIX)
            && !parts[1].equals(before.get(parts[0]))) {
          changed.put(parts[0], parts[1]);
        }
      }
      return changed;
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }
}
