package dev.toolhost.tools.bash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Output;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.SessionOptions;
import dev.toolhost.runtime.spill.SpillFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BackgroundTasksTest extends BashFixture {
  private static ObjectNode background(String command) {
    return input(command).put("run_in_background", true);
  }

  private static ObjectNode firstTask() {
    return Json.object().put("task_id", "b1");
  }

  /** Returns once the task has printed "begun" and put the id of a child in the file "pid". */
  private void startSleeper() {
    bash("mkfifo ready");
    assertThat(
            session
                .call(
                    "Bash", background("sleep 90 & echo $! > pid; echo begun; echo > ready; wait"))
                .text())
        .contains("b1");
    bash("read < ready");
  }

  @Test
  void outputIsReadOnceWithTheExitCode() {
    session.call("Bash", background("cd sub; echo done; exit 3"));
    assertThat(session.call("TaskOutput", firstTask()).text())
        .isEqualTo("Task b1: failed, exit code 3.\ndone\n");
    assertThat(session.call("TaskOutput", firstTask()).text()).contains("No new output");
    assertThat(session.state().workingDirectory()).isEqualTo(project);
  }

  @Test
  void waitThatRunsOutLeavesTheTaskRunning() throws IOException {
    startSleeper();
    assertThat(session.call("TaskOutput", firstTask().put("timeout", 1)).text())
        .startsWith("Task b1: running.");
    assertThat(session.call("TaskOutput", firstTask().put("block", false)).text())
        .startsWith("Task b1: running.");
    assertThat(BackgroundTasks.of(session.state()).list())
        .singleElement()
        .matches(BackgroundTasks.Summary::running);
    assertThat(runs("pid")).isTrue();
  }

  @Test
  void stopEndsTheTreeAndGivesUnreadOutput() throws IOException {
    startSleeper();
    assertThat(session.call("TaskStop", Json.object().put("shell_id", "b1")).text())
        .startsWith("Task b1: stopped.\nbegun\n");
    assertThat(runs("pid")).isFalse();
    assertThat(session.call("TaskStop", firstTask()).ok()).isTrue();
  }

  @Test
  void tasksBelongToTheirSessionAndEndWithIt() throws Exception {
    startSleeper();
    try (Session other = host.openSession()) {
      assertThat(other.call("TaskStop", firstTask()).error().kind())
          .isEqualTo(ErrorKind.INVALID_INPUT);
    }
    assertThat(session.call("TaskOutput", Json.object().put("task_id", "b9")).text())
        .contains("b1");
    session.close();
    assertThat(runs("pid")).isFalse();
  }

  @Test
  void givenTimeoutEndsATask() {
    session.call("Bash", background("sleep 90").put("timeout", 20));
    assertThat(session.call("TaskOutput", firstTask()).text()).contains("timed out after 20 ms");
  }

  @Test
  void longOutputSpills() throws IOException {
    session.call("Bash", background("seq 100000"));
    Outcome outcome = session.call("TaskOutput", firstTask());
    assertThat(outcome.text()).contains("completed").endsWith("100000\n");
    assertThat(Files.readAllLines(outcome.result().spill().path())).hasSize(100_001);
  }

  @Test
  void callReturnsWhileAChildStillWritesAndTheChildBecomesATask() {
    assertThat(bash("(while :; do echo t; sleep 0.02; done) & echo ready").text())
        .contains("ready", "task b1");
    assertThat(session.call("TaskStop", firstTask()).text()).contains("stopped");
  }

  @Test
  void childLeftRunningCanStillWrite() {
    assertThat(bash("mkfifo go; (read < go; echo one; sleep 0.05; echo two) & echo ready").text())
        .startsWith("ready\n");
    bash("echo > go");
    assertThat(session.call("TaskOutput", firstTask()).text()).endsWith("one\ntwo\n");
  }

  @Test
  void oneShotSessionRefusesATaskAndEndsWhatIsLeftRunning() throws Exception {
    try (Session once = host.openSession(new SessionOptions("run", null, true))) {
      assertThat(once.call("Bash", background("touch made")).error().message())
          .contains("run_in_background");
      assertThat(once.call("Bash", input("sleep 90 >/dev/null 2>&1 & echo $! > pid")).text())
          .contains("were ended");
      assertThat(runs("pid")).isFalse();
      assertThat(project.resolve("made")).doesNotExist();
    }
  }

  @Test
  void fullBacklogKeepsTheEndAndStatesTheLoss() throws IOException {
    Output output = new SpillFolder(project, Map.of("TMPDIR", scratch.toString())).open(1000);
    try (Backlog backlog = new Backlog(scratch, 10)) {
      backlog.accept("0123456".getBytes(UTF_8), 7);
      backlog.accept("789abcdef".getBytes(UTF_8), 9);
      backlog.moveTo(output);
    }
    assertThat(output.finish().text())
        .startsWith("[6 bytes of output are missing")
        .endsWith("\n6789abcdef");
  }

  @Test
  void refusesATaskPastTheLimit() {
    BackgroundTasks tasks =
        session.state().value(BackgroundTasks.class, () -> new BackgroundTasks(1));
    startSleeper();
    assertThat(session.call("Bash", background("touch made")).error().message())
        .contains("already running", "TaskStop");
    assertThat(tasks.list()).hasSize(1);
    session.call("TaskStop", firstTask());
    assertThat(session.call("Bash", background("true")).text()).contains("b2");
  }
}
