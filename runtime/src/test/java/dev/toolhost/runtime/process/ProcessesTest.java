package dev.toolhost.runtime.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ProcessStarter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "reads /proc")
class ProcessesTest {
  @TempDir Path folder;
  private final Processes processes = new Processes();

  @BeforeEach
  void needsSetsid() {
    assumeTrue(Programs.findInSystem("setsid").isPresent(), "setsid is not installed");
  }

  @AfterEach
  void close() {
    processes.close();
  }

  private static ProcessStarter.Spec shell(String script, Path folder) {
    return new ProcessStarter.Spec(List.of("sh", "-c", script), folder, System.getenv(), true);
  }

  private static long printedPid(Process process) throws IOException {
    return Long.parseLong(process.inputReader().readLine());
  }

  private static boolean runs(long pid) {
    return ProcFs.all().stream().anyMatch(entry -> entry.pid() == pid);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sleep 90 & echo $!; wait",
        "(sleep 90 & echo $!)",
        "(env -i sleep 90 & echo $!)",
        "(setsid sh -c 'echo $$; exec sleep 90' &); sleep 90",
        "env -i setsid sh -c 'trap \"\" TERM; echo $$; exec sleep 90' & wait",
        "sleep 90 & kill -STOP $!; echo $!; wait"
      })
  void endsDescendantsHoweverTheyDetach(String script) throws IOException {
    ChildProcess child = processes.start(shell(script, folder));
    long pid = printedPid(child.process());
    assertThat(runs(pid)).isTrue();
    assertThat(child.isTreeAlive()).isTrue();
    child.endTree(Duration.ofMillis(20));
    assertThat(runs(pid)).isFalse();
    assertThat(child.isTreeAlive()).isFalse();
  }

  @Test
  void findsADaemonThatIsStillStarting() throws Exception {
    for (int round = 0; round < 40; round++) {
      try (ChildProcess child =
          processes.start(shell("setsid env env env sleep 90 & echo $!", folder))) {
        long pid = printedPid(child.process());
        child.process().waitFor();
        boolean found = child.isTreeAlive();
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        assertThat(found).isTrue();
      }
    }
  }

  @Test
  void leavesOtherTreesAlone() throws Exception {
    ChildProcess first = processes.start(shell("true", folder));
    ChildProcess second = processes.start(shell("sleep 90", folder));
    first.process().waitFor();
    first.close();
    first.close();
    assertThat(second.isTreeAlive()).isTrue();
  }

  @Test
  void givesATreeTimeToCleanUp() throws Exception {
    ChildProcess child =
        processes.start(shell("trap 'echo > cleaned; exit' TERM; echo $$; read line", folder));
    printedPid(child.process());
    child.endTree(Duration.ofSeconds(60));
    assertThat(folder.resolve("cleaned")).exists();
  }

  @Test
  void childLeadsItsOwnSessionOutOfTheTerminalsReach() throws IOException {
    long pid = printedPid(processes.start(shell("echo $$; read line", folder)).process());
    assertThat(ProcFs.all()).anyMatch(entry -> entry.pid() == pid && entry.session() == pid);
  }

  @Test
  void usesTheGivenPathAndEnvironment() throws IOException {
    Path program =
        Files.writeString(folder.resolve("greet"), "#!/bin/sh\necho \"$WORD ${HOME:-none} $1\"");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    Map<String, String> environment = Map.of("PATH", folder.toString(), "WORD", "雪");
    ChildProcess child =
        processes.start(
            new ProcessStarter.Spec(List.of("greet", "a  b"), folder, environment, true));
    assertThat(child.process().inputReader(UTF_8).readLine()).isEqualTo("雪 none a  b");
    assertThatThrownBy(
            () ->
                processes.start(new ProcessStarter.Spec(List.of("sh"), folder, environment, true)))
        .hasMessage("sh was not found on the PATH");
  }

  @Test
  void badSpecsAreIoErrors() {
    assertThatThrownBy(() -> processes.start(shell("true", folder.resolve("gone"))))
        .hasMessageContaining("does not exist");
    assertThatThrownBy(
            () ->
                processes.start(
                    new ProcessStarter.Spec(List.of("sh"), folder, Map.of("A", "\0"), true)))
        .isInstanceOf(IOException.class);
  }

  @Test
  void closeEndsEveryTreeAndStartsNoMore() throws IOException {
    long pid = printedPid(processes.start(shell("(sleep 90 & echo $!)", folder)).process());
    processes.close();
    assertThat(runs(pid)).isFalse();
    assertThatThrownBy(() -> processes.start(shell("true", folder)))
        .isInstanceOf(IOException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit", "TERM", "HUP"})
  void nothingOutlivesTheHost(String ending) throws Exception {
    Process host = ChildJvm.start(Host.class, "", folder.toString());
    long pid = printedPid(host);
    if (!ending.equals("exit")) {
      assertThat(
              new ProcessBuilder("sh", "-c", "kill -" + ending + " " + host.pid())
                  .start()
                  .waitFor())
          .isZero();
    }
    // Under nohup the signal is ignored, and the end of input ends the host instead.
    if (ending.equals("exit") || !host.waitFor(10, TimeUnit.SECONDS)) {
      host.getOutputStream().close();
    }
    host.waitFor();
    assertThat(runs(pid)).isFalse();
  }

  static final class Host {
    public static void main(String[] arguments) throws IOException {
      ChildProcess child =
          new Processes().start(shell("(sleep 90 & echo $!); sleep 90", Path.of(arguments[0])));
      System.out.println(printedPid(child.process()));
      System.in.readAllBytes();
    }
  }
}
