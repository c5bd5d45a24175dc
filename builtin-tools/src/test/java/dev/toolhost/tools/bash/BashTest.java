package dev.toolhost.tools.bash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Caller;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.ToolCall;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BashTest extends BashFixture {
  /** Collects live output, and signals when some has come. */
  private static final class Watcher implements Caller {
    final StringBuffer seen = new StringBuffer();
    final CountDownLatch started = new CountDownLatch(1);

    @Override
    public boolean wantsProgress() {
      return true;
    }

    @Override
    public void liveOutput(String text) {
      seen.append(text);
      started.countDown();
    }
  }

  @Test
  void saysWhenAFailureWasSilent() {
    assertThat(bash("false").text()).isEqualTo("Exit code 1, with no output.");
  }

  @Test
  void saysWhenTheDirectoryLeavesTheProject() {
    assertThat(bash("cd sub").text()).doesNotContain("working directory");
    assertThat(bash("cd /").text()).contains("is now /, outside the project");
    assertThat(bash("pwd").text()).isEqualTo("/\n");
  }

  @Test
  void mergesErrorsInOrderAndKeepsOutputOnFailure() {
    assertThat(bash("echo hi").text()).isEqualTo("hi\n");
    Outcome failed = bash("echo one; echo two >&2; echo three; exit 7");
    assertThat(failed.result().text()).isEqualTo("one\ntwo\nthree\n");
    assertThat(failed.error()).isEqualTo(new Outcome.Failure(ErrorKind.FAILED, "Exit code 7."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "printf '%s|' 'a  b' \"it's\" '$x' '\\\\' \"$#\" \"$0\" '!x' '雪ü🙂'",
        "cat; read -r line; echo $?",
        "cat <<'EOF'\n$HOME `x`\nEOF",
        "echo a\necho $LINENO # comment",
        "trap 'echo bye' EXIT; echo hi; false",
        "trap 'echo failed' ERR; false",
        "set -eu; false; echo unreachable",
        "set -e; false && true",
        "printf() { echo mine; }; pwd() { echo mine; }; exit() { echo mine; }; echo hi",
        "exec echo replaced",
        "exec >/dev/null 2>&1; echo unseen",
        "exec 3>&1 9>&1; echo hi >&9",
        "shopt -s extglob\necho @(sub)",
        "printf 'a\\0b\\001'",
        "sleep 0 & wait; echo waited",
        "kill -9 $$"
      })
  void behavesAsPlainBashDoes(String script) throws Exception {
    Process plain =
        new ProcessBuilder("bash", "-c", script)
            .directory(project.toFile())
            .redirectErrorStream(true)
            .start();
    plain.getOutputStream().close();
    String expected = new String(plain.getInputStream().readAllBytes(), UTF_8);
    int code = plain.waitFor();
    Outcome outcome = bash(script);
    assertThat(outcome.result().text()).isEqualTo(expected);
    assertThat(outcome.ok() ? "Exit code 0." : outcome.error().message())
        .isEqualTo(
            "Exit code " + code + (code != 0 && expected.isEmpty() ? ", with no output." : "."));
    assertThat(session.state().workingDirectory()).isEqualTo(project);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cd sub",
        "cd sub; exit 3",
        "cd sub; trap 'echo bye' EXIT",
        "cd sub\nif then",
        "cd sub\ncat <<EOF\nunfinished",
        "set -e; cd sub; false",
        "cd sub; PWD=/; echo /",
        "cd sub; exec >/dev/null 2>&1",
        "cd sub; (cd /); cd / | cat",
        "cd sub; echo \\",
        "ln -s sub link; cd link"
      })
  void directoryLastsWhateverElseTheScriptDoes(String script) throws IOException {
    Files.createDirectory(scratch.resolve("sub"));
    bash(script);
    assertThat(bash("pwd").text()).isEqualTo(project.resolve("sub") + "\n");
  }

  @Test
  void directoryNameMayHoldAnythingAndVariablesDoNotLast() {
    bash("export KEPT=1; mkdir $'a \"雪\\n'; cd $'a \"雪\\n'");
    assertThat(session.state().workingDirectory()).isEqualTo(project.resolve("a \"雪\n"));
    assertThat(bash("echo ${KEPT:-gone}").text()).isEqualTo("gone\n");
  }

  @Test
  void tracingShowsOnlyTheScript() {
    assertThat(bash("set -x; echo hi").text()).isEqualTo("++ echo hi\nhi\n");
  }

  @Test
  void commandIsNotRunElsewhereWhenItsDirectoryHasGone() {
    bash("cd sub");
    bash("rmdir ../sub");
    assertThat(bash("touch made").error().message()).contains("no longer exists");
    assertThat(bash("pwd; ls").text()).isEqualTo(project + "\n");
  }

  @Test
  void scriptMayBeLongerThanAnArgument() {
    assertThat(bash("wc -c <<'EOF'\n" + "x".repeat(200_000) + "\nEOF").text().strip())
        .isEqualTo("200001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"touch made\0 more", "touch made \ud83d"})
  void textThatBashCannotTakeIsRefused(String script) {
    assertThat(bash(script).ok()).isFalse();
    assertThat(project.resolve("made")).doesNotExist();
  }

  @Test
  void timeoutKeepsTheOutputAndEndsTheTree() throws IOException {
    Outcome outcome =
        session.call(
            "Bash",
            input("echo begun; sh -c 'echo $$ > pid; exec sleep 90' | cat").put("timeout", 1000));
    assertThat(outcome.error().kind()).isEqualTo(ErrorKind.TIMEOUT);
    assertThat(outcome.text()).contains("begun");
    assertThat(runs("pid")).isFalse();
  }

  @Test
  void outputIsLiveAndCancelEndsATreeThatIgnoresTerm() throws Exception {
    Watcher watcher = new Watcher();
    RunningCall call =
        session.start(
            ToolCall.of("Bash", input("trap '' TERM; sleep 90 & echo $! > pid; echo begun; wait"))
                .withCaller(watcher));
    watcher.started.await();
    call.cancel();
    assertThat(call.outcome().get().error().kind()).isEqualTo(ErrorKind.CANCELLED);
    assertThat(watcher.seen.toString()).isEqualTo("begun\n");
    assertThat(runs("pid")).isFalse();
  }

  @Test
  void liveOutputNeverSplitsACharacter() throws Exception {
    Watcher watcher = new Watcher();
    RunningCall call =
        session.start(
            ToolCall.of(
                    "Bash",
                    input("mkfifo go; printf 'a\\360\\237'; read < go; printf '\\231\\202'"))
                .withCaller(watcher));
    watcher.started.await();
    bash("echo > go");
    assertThat(call.outcome().get().text()).isEqualTo("a🙂");
    assertThat(watcher.seen.toString()).isEqualTo("a🙂");
  }

  @Test
  void longOutputOfAFailedCommandHasBothEndsAndAFile() throws IOException {
    Outcome outcome = bash("seq 200000; exit 1");
    assertThat(outcome.text())
        .contains("\n1\n2\n", "\n200000\n", "Exit code 1.")
        .hasSizeLessThanOrEqualTo(Bash.MAX_RESULT_CHARS);
    assertThat(Files.readAllLines(outcome.result().spill().path())).hasSize(200_000);
  }

  @Test
  void floodIsBoundedAndTheCutIsStated() throws Exception {
    Watcher watcher = new Watcher();
    Outcome outcome =
        session
            .start(ToolCall.of("Bash", input("yes | head -c 300000000")).withCaller(watcher))
            .outcome()
            .get();
    assertThat(outcome.text()).contains("cut after " + SPILL_CAP + " of 300000000 bytes");
    assertThat(outcome.result().spill().path()).hasSize(SPILL_CAP);
    assertThat(watcher.seen.length()).isLessThan(50_000_000);
  }

  @Test
  void timeoutOverADayIsRefused() {
    assertThat(session.call("Bash", input("true").put("timeout", 86_400_001)).error().message())
        .contains("86400000");
  }
}
