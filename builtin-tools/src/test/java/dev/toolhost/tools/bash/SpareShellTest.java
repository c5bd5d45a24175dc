package dev.toolhost.tools.bash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.RealPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SpareShellTest extends BashFixture {
  /** Runs a command, and gives the shell that then waits for the next one. */
  private ProcessHandle spareAfter(String command) throws InterruptedException {
    assertThat(bash(command).ok()).isTrue();
    while (true) {
      Optional<ProcessHandle> spare =
          ProcessHandle.current().children().filter(this::waitsInProject).findAny();
      if (spare.isPresent()) {
        return spare.get();
      }
      Thread.sleep(5);
    }
  }

  private boolean waitsInProject(ProcessHandle child) {
    return child.info().command().orElse("").endsWith("/bash")
        && RealPath.of(Path.of("/proc/" + child.pid() + "/cwd")).startsWith(project);
  }

  @Test
  void theWaitingShellRunsTheNextScriptAndItsTreeStillEnds() throws Exception {
    ProcessHandle spare = spareAfter("true");
    assertThat(bash("echo $$; (sleep 90 & echo $! >pid)").text())
        .startsWith(spare.pid() + "\n")
        .contains("task");
    session.close();
    assertThat(runs("pid")).isFalse();
  }

  @Test
  void aFolderThatWasReplacedGetsANewShell() throws Exception {
    spareAfter("cd sub");
    Files.move(project.resolve("sub"), project.resolve("old"));
    Files.createFile(Files.createDirectory(project.resolve("sub")).resolve("new.txt"));
    assertThat(bash("ls").text()).isEqualTo("new.txt\n");
  }

  @Test
  void aShellThatDiedWaitingIsReplaced() throws Exception {
    ProcessHandle spare = spareAfter("true");
    spare.destroyForcibly();
    spare.onExit().get();
    assertThat(bash("echo hi").text()).isEqualTo("hi\n");
  }

  @Test
  void itEndsWithItsSession() throws Exception {
    ProcessHandle spare = spareAfter("true");
    session.close();
    assertThat(spare.onExit()).succeedsWithin(Duration.ofSeconds(30));
  }
}
