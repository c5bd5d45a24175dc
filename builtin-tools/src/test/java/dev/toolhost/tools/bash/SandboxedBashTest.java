package dev.toolhost.tools.bash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SandboxedBashTest extends BashFixture {
  @BeforeEach
  void switchOn() throws IOException {
    Files.createDirectories(scratch.resolve("home"));
    Files.writeString(scratch.resolve("home/settings.json"), "{\"sandbox\": {\"enabled\": true}}");
    // Named in a command, a protected path would ask before the sandbox is reached.
    Files.writeString(
        project.resolve("sub/plant.sh"), "echo {} > \"$(dirname \"$0\")/../.mcp.json\"");
    String trial = bash("true").text();
    assumeFalse(trial.contains("bubblewrap"), trial);
  }

  @Test
  void outputExitCodeAndDirectoryWorkAsOutside() {
    Outcome outcome =
        bash("cd sub; cat; echo out; echo err >&2; bash plant.sh 2>/dev/null || exit 3");
    assertThat(outcome.text()).isEqualTo("out\nerr\n\nExit code 3.");
    assertThat(bash("pwd").text()).isEqualTo(project.resolve("sub") + "\n");
    assertThat(project.toFile().list()).containsExactly("sub");
  }

  @Test
  void directoryInThePrivateTempFolderIsNotKept() {
    assertThat(bash("cd \"$(mktemp -d)\"").text()).contains("did not outlast");
    assertThat(session.state().workingDirectory()).isEqualTo(project);
  }

  @Test
  void childLeftRunningStaysConfinedAndBecomesATask() {
    assertThat(bash("mkfifo go; (read < go; bash sub/plant.sh) & echo ready").text())
        .contains("ready", "task b1");
    bash("echo > go");
    assertThat(session.call("TaskOutput", Json.object().put("task_id", "b1")).text())
        .contains("completed", "Is a directory");
    assertThat(project.toFile().list()).containsExactlyInAnyOrder("sub", "go");
  }

  @Test
  void timeoutLeavesNoPlaceholder() {
    assertThat(session.call("Bash", input("sleep 90 | cat").put("timeout", 200)).error().kind())
        .isEqualTo(ErrorKind.TIMEOUT);
    assertThat(project.toFile().list()).containsExactly("sub");
  }
}
