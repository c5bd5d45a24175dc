package dev.toolhost.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.app.Scratch;
import dev.toolhost.app.Scratch.Ran;
import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Wire;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What only shows between real processes. */
@Timeout(180)
@EnabledOnOs(OS.LINUX)
class DaemonProcessTest {
  private Scratch scratch;

  @BeforeEach
  void prepare(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  @AfterEach
  void stop() {
    scratch.run("daemon", "stop");
  }

  private JsonNode status() throws IOException {
    return scratch.run("daemon", "status", "--output", "json").json();
  }

  private static Ran finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Ran(process.waitFor(), out, err);
  }

  private long awaitPid(Process caller) throws IOException, InterruptedException {
    Path file = scratch.project().resolve("pid");
    while (!Files.exists(file)) {
      assertThat(caller.waitFor(10, TimeUnit.MILLISECONDS)).isFalse();
    }
    return Long.parseLong(Files.readString(file).strip());
  }

  @Test
  void autoStartKeepsTheFirstCallsStateAndTheClientLoadsNoLibrary() throws Exception {
    scratch.userSettings(
        "{\"daemon\": {\"autoStart\": true}," + CounterServer.settings("").substring(1));
    scratch.environment().put("LC_ALL", "C.UTF-8");
    String[] count = {"run", "--tool", "mcp__counter__count"};
    assertThat(scratch.run(count).out()).endsWith(" 1\n");

    Path classes = scratch.project().resolve("classes.log");
    ProcessBuilder client = scratch.process(count);
    client.command().add(1, "-Xlog:class+load:file=" + classes);
    assertThat(finish(client.start()).out()).endsWith(" 2\n");
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("dev.toolhost.app.daemon.client.Wire"))
        .noneMatch(line -> line.contains("source: file:") && !line.contains("] dev.toolhost."));
  }

  @Test
  void aCallerWithAnotherUmaskRunsAlone() throws Exception {
    try (RunningDaemon daemon = new RunningDaemon(scratch)) {
      ProcessBuilder client = scratch.process("run", "--yes", "--tool", "Bash", "command=umask");
      client.command().addAll(0, List.of("/bin/sh", "-c", "umask 037; exec \"$@\"", "sh"));
      assertThat(finish(client.start()).out()).isEqualTo("0037\n");
      assertThat(daemon.control("status")).contains("Calls: 0");
    }
  }

  @Test
  void anArgumentThatIsNotTextIsRefusedAndARealReplacementCharacterIsNot() throws Exception {
    try (RunningDaemon daemon = new RunningDaemon(scratch)) {
      assertThat(writeBytes("caf\\351").err()).contains("not UTF-8");
      assertThat(scratch.project().resolve("a.txt")).doesNotExist();
      assertThat(writeBytes("\\357\\277\\275").exitCode()).isZero();
      assertThat(daemon.control("status")).contains("Calls: 0");
    }
  }

  private Ran writeBytes(String octal) throws IOException, InterruptedException {
    ProcessBuilder client = scratch.process("run", "--yes", "--tool", "Write", "file_path=a.txt");
    String script = "exec \"$@\" \"content=$(printf '" + octal + "')\"";
    client.command().addAll(0, List.of("/bin/sh", "-c", script, "sh"));
    return finish(client.start());
  }

  @Test
  void aKilledCallerCancelsItsCall() throws Exception {
    try (RunningDaemon daemon = new RunningDaemon(scratch)) {
      Process caller =
          scratch
              .process("run", "--yes", "--tool", "Bash", "echo $$ >p; mv p pid; sleep 900")
              .start();
      ProcessHandle shell = ProcessHandle.of(awaitPid(caller)).orElseThrow();
      caller.destroyForcibly();
      shell.onExit().get(60, TimeUnit.SECONDS);
      assertThat(daemon.control("status")).contains("Calls: 1");
    }
  }

  @Test
  void aCallIsNotRepeatedWhenTheDaemonDiesAndTheNextGoesOnWithoutIt() throws Exception {
    assertThat(scratch.run("daemon", "start").exitCode()).isZero();
    ProcessHandle daemon = ProcessHandle.of(status().path("pid").asLong()).orElseThrow();
    String script = "echo ran >>runs; echo $$ >p; mv p pid; exec sleep 90";
    Process caller =
        scratch.process("run", "--yes", "--output", "json", "--tool", "Bash", script).start();
    ProcessHandle shell = ProcessHandle.of(awaitPid(caller)).orElseThrow();
    daemon.destroyForcibly();
    Ran lost = finish(caller);
    shell.destroy();
    assertThat(lost.exitCode()).isEqualTo(5);
    assertThat(lost.json().at("/error/message").asText()).contains("not repeated");
    assertThat(scratch.project().resolve("runs")).hasContent("ran");

    daemon.onExit().join();
    assertThat(status().path("running").asBoolean(true)).isFalse();
    assertThat(finish(scratch.process("run", "--tool", "Glob", "runs").start()).out())
        .contains("runs");
    try (RunningDaemon successor = new RunningDaemon(scratch)) {
      assertThat(successor.run("run", "--tool", "Glob", "runs").out()).contains("runs");
    }
  }

  @Test
  void aDaemonOutlastsMoreCallersThanItHasDescriptorsFor() throws Exception {
    int limit = 200;
    ProcessBuilder start = scratch.process("daemon", "start");
    start.command().addAll(0, List.of("/bin/sh", "-c", "ulimit -n $0; exec \"$@\"", "" + limit));
    assertThat(finish(start.start()).exitCode()).isZero();
    ProcessHandle daemon = ProcessHandle.of(status().path("pid").asLong()).orElseThrow();
    Address address =
        Address.of(
            scratch.invocation(InputStream.nullInputStream(), System.err, System.err),
            scratch.project());

    List<Wire> callers = new ArrayList<>();
    try {
      // Each costs the daemon three descriptors, until it is dropped for its silence.
      while (!Files.readString(address.log()).contains("could not be taken")) {
        if (callers.size() < 2 * limit) {
          callers.add(address.connect());
        }
        assertThat(daemon.isAlive()).isTrue();
        Thread.sleep(5);
      }
    } finally {
      callers.forEach(Wire::close);
    }
    while (status().path("pid").asLong() != daemon.pid()) {
      assertThat(daemon.isAlive()).isTrue();
      Thread.sleep(10);
    }
  }

  @Test
  void anotherBuildReplacesTheDaemon() throws Exception {
    try (RunningDaemon old = new RunningDaemon(scratch)) {
      ProcessBuilder start = scratch.process("daemon", "start");
      int classPath = start.command().indexOf("-cp") + 1;
      start.command().set(classPath, start.command().get(classPath) + File.pathSeparator + "newer");
      assertThat(finish(start.start()).exitCode()).isZero();
      old.awaitEnd();
      assertThat(old.control("status")).contains("another build");
    }
  }
}
