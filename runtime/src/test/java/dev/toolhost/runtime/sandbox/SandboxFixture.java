package dev.toolhost.runtime.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.process.Processes;
import dev.toolhost.runtime.process.Programs;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A scratch project, user and toolhost folder, and ways to run commands confined to them. */
abstract class SandboxFixture {
  record Ran(int code, String output) {}

  @TempDir Path scratch;
  Path project;
  Path user;
  final Processes processes = new Processes();

  @BeforeEach
  void makeFolders() throws IOException {
    scratch = scratch.toRealPath();
    project = Files.createDirectory(scratch.resolve("project"));
    user = Files.createDirectory(scratch.resolve("user"));
  }

  @AfterEach
  void endProcesses() {
    processes.close();
  }

  static void needsBubblewrap() throws IOException, InterruptedException {
    Optional<Path> bwrap = Programs.findInSystem("bwrap");
    assumeTrue(bwrap.isPresent(), "bubblewrap is not installed");
    Process trial =
        new ProcessBuilder(
                bwrap.get().toString(),
                "--unshare-all",
                "--ro-bind",
                "/",
                "/",
                "--proc",
                "/proc",
                "true")
            .start();
    assumeTrue(trial.waitFor() == 0, "bubblewrap cannot make namespaces here");
  }

  /** Single quotes in the value stand for double ones, and its paths start from {@code scratch}. */
  static Sandbox load(Path scratch, String value, String... deny)
      throws IOException, ToolException {
    Path project = scratch.resolve("project");
    Path user = scratch.resolve("user");
    Path file =
        Files.writeString(
            scratch.resolve("flags.json"), "{\"sandbox\": " + value.replace('\'', '"') + "}");
    Settings settings =
        Settings.load(
            new SettingsRequest(
                project,
                project,
                user.resolve(".toolhost"),
                user,
                Map.of(),
                List.of(file),
                List.of(),
                List.of(deny),
                null,
                List.of()));
    Path spills = scratch.resolve("spills");
    return new Sandbox(settings, new Policy(settings, spills), spills);
  }

  ProcessStarter confined(String value, String... deny) throws IOException, ToolException {
    return load(scratch, value, deny).forCommands(processes);
  }

  static ProcessStarter.Spec spec(String script, Path directory) {
    return new ProcessStarter.Spec(
        List.of("bash", "-c", script),
        directory,
        Map.of("PATH", "/usr/bin:/bin", "TOKEN", "dummy", "odd.name", "kept"),
        true);
  }

  Ran run(ProcessStarter starter, String script) throws IOException, InterruptedException {
    try (ChildProcess child = starter.start(spec(script, project))) {
      String output = new String(child.process().getInputStream().readAllBytes(), UTF_8);
      return new Ran(child.process().waitFor(), output);
    }
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
