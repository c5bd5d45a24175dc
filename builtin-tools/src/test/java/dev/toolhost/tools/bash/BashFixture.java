package dev.toolhost.tools.bash;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.SessionOptions;
import dev.toolhost.runtime.process.Programs;
import dev.toolhost.runtime.spill.SpillFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real host with the three shell tools, in a scratch project. */
abstract class BashFixture {
  static final int SPILL_CAP = 10_000_000;

  @TempDir Path scratch;
  Path project;
  ToolHost host;
  Session session;

  @BeforeEach
  void open() throws IOException, ToolException {
    assumeTrue(
        Programs.find("bash", scratch, System.getenv()).isPresent()
            && Files.exists(Path.of("/proc/self")),
        "needs bash and /proc");
    project = Files.createDirectories(scratch.resolve("project/sub")).getParent().toRealPath();
    Map<String, String> environment =
        Map.of(
            "PATH",
            System.getenv("PATH"),
            "HOME",
            scratch.toString(),
            "TMPDIR",
            scratch.toString(),
            "CDPATH",
            scratch.toString(),
            SpillFolder.CAP_VARIABLE,
            Integer.toString(SPILL_CAP));
    host =
        ToolHost.builder()
            .project(project)
            .home(scratch.resolve("home"))
            .environment(environment)
            .mode("bypassPermissions")
            .allow("Bash")
            .tool(new Bash())
            .tool(new TaskOutput())
            .tool(new TaskStop())
            .build();
    session = host.openSession(new SessionOptions("test", null, false));
  }

  @AfterEach
  void close() {
    if (host != null) {
      session.close();
      host.close();
    }
  }

  static ObjectNode input(String command) {
    return Json.object().put("command", command);
  }

  Outcome bash(String command) {
    return session.call("Bash", input(command));
  }

  /** Whether the process whose id is in this file of the project still runs. */
  boolean runs(String pidFile) throws IOException {
    String pid = Files.readString(project.resolve(pidFile)).strip();
    try {
      return Files.readAllBytes(Path.of("/proc", pid, "cmdline")).length > 0;
    } catch (IOException gone) {
      return false;
    }
  }
}
