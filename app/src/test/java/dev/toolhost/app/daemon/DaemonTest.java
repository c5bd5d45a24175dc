package dev.toolhost.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.app.Scratch.Ran;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Client;
import dev.toolhost.app.daemon.client.Message;
import dev.toolhost.app.daemon.client.Wire;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call through the daemon is a call without it. */
@Timeout(120)
class DaemonTest {
  private Scratch scratch;
  private RunningDaemon daemon;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @BeforeEach
  void start(@TempDir Path temp) throws Exception {
    scratch = new Scratch(temp);
    scratch.write("a.txt", "雪ü🙂\n");
    daemon = new RunningDaemon(scratch);
  }

  @AfterEach
  void stop() {
    daemon.close();
  }

  private Invocation typed(String input, String... arguments) {
    return scratch.invocation(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, arguments);
  }

  private static Invocation moved(Invocation from, Path directory, Keyboard keyboard) {
    return new Invocation(
        from.arguments(),
        directory,
        from.environment(),
        from.in(),
        from.out(),
        from.err(),
        from.terminals(),
        keyboard);
  }

  private Ran bash(String command) throws IOException {
    return daemon.run("run", "--yes", "--tool", "Bash", "command=" + command);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run --tool Read file_path=a.txt",
        "--deny Read(a.txt) run --tool Read file_path=a.txt",
        "run --tool Read file_path=missing.txt",
        "run --tool Read limit=many",
        "run --tool Reed",
        "run",
        "run --tool Write file_path=b.txt content=x",
        "run --tool Grep pattern=ü output_mode=content",
        "run --yes --tool Bash command=false",
        "resources list",
        "prompts list"
      })
  void givesWhatAProcessOfItsOwnGives(String line) throws IOException {
    scratch.userSettings("{\"misspelt\": 1}");
    Ran alone = scratch.run(line.split(" "));
    assertThat(alone.err()).contains("misspelt");
    assertThat(daemon.run(line.split(" "))).isEqualTo(alone);
  }

  @Test
  void usesEachCallersFolderAndEnvironment() throws IOException {
    scratch.environment().put("COLOUR", "red");
    assertThat(bash("echo $COLOUR; cd /").out()).startsWith("red\n");
    scratch.environment().remove("COLOUR");
    Path sub = Files.createDirectory(scratch.project().resolve("sub"));
    Invocation call = typed("", "run", "--yes", "--tool", "Bash", "command=echo x$COLOUR; pwd");
    assertThat(new Client(moved(call, sub, Keyboard.NONE)).offer()).hasValue(0);
    assertThat(out.toString(UTF_8)).isEqualTo("x\n" + sub + "\n");
  }

  @Test
  void carriesLargeInputAndOutput() throws IOException {
    String text = "0123456789é\n".repeat(100_000);
    String input = Json.text(Json.object().put("file_path", "big.txt").put("content", text));
    assertThat(daemon.pipe(input, "run", "--yes", "--tool", "Write", "--input", "-").exitCode())
        .isZero();
    Ran cat = daemon.run("run", "--yes", "--no-spill", "--tool", "Bash", "command=cat big.txt");
    assertThat(cat.out().equals(text)).isTrue();
  }

  @Test
  void leavesStandardInputAloneUnlessAsked() throws IOException {
    Invocation call = typed("next line", "run", "--tool", "Read", "file_path=a.txt");
    assertThat(new Client(call).offer()).hasValue(0);
    assertThat(call.in()).hasContent("next line");
  }

  @Test
  void reportsOutputThatCouldNotBeWritten() throws IOException {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    Invocation call =
        scratch.invocation(
            InputStream.nullInputStream(), full, err, "run", "--tool", "Read", "a.txt");
    assertThat(new Client(call).offer()).hasValue(1);
    assertThat(err.toString(UTF_8)).contains("No space left on device");
  }

  @Test
  void flagsAndSettingsApplyToTheVeryNextCall() throws IOException {
    String[] read = {"run", "--tool", "Read", "file_path=a.txt"};
    assertThat(bash("true").exitCode()).isZero();
    assertThat(daemon.run("run", "--tool", "Bash", "command=touch b").exitCode()).isEqualTo(3);
    assertThat(daemon.run(read).exitCode()).isZero();
    scratch.userSettings("{\"permissions\": {\"deny\": [\"Read\"]}}");
    assertThat(daemon.run(read).exitCode()).isEqualTo(3);
  }

  @Test
  void anInterruptCancelsTheCallAndEndsItsProcesses() throws Exception {
    Invocation call =
        typed("", "run", "--yes", "--tool", "Bash", "command=echo $$ >p; mv p pid; sleep 90");
    FutureTask<OptionalInt> exit = new FutureTask<>(() -> new Client(call).offer());
    Thread caller = new Thread(exit);
    caller.start();
    Path pid = scratch.project().resolve("pid");
    while (!Files.exists(pid)) {
      caller.join(10);
    }
    caller.interrupt();
    assertThat(exit.get()).hasValue(130);
    ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
        .ifPresent(shell -> shell.onExit().join());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run --tool Read file_path=/dev/stdin",
        "run --tool Read /proc/self/environ",
        "run --tool Read file_path=link/status",
        "run --tool Read --input {\"file_path\":\"\\/dev\\/fd\\/0\"}",
        "run --tool mcp__a__b --input @/dev/fd/63",
        "run --tool Write file_path=b content@=/dev/stdin",
        "run --settings /dev/fd/63 --tool Read a.txt",
        "run --help",
        "run --output",
        "tools run",
        "--session run"
      })
  void declinesWhatIsNotItsToRunAndPrintsNothing(String line) throws IOException {
    Path link = Files.createSymbolicLink(scratch.project().resolve("link"), Path.of("/proc/self"));
    OptionalInt exitCode = new Client(typed("", line.split(" "))).offer();
    Files.delete(link);
    assertThat(exitCode).isEmpty();
    assertThat(out.size() + err.size()).isZero();
  }

  @Test
  void givesBackTheInputOfADeclinedCall() throws IOException {
    String input = "{\"file_path\": \"/proc/self/status\"}";
    Client client = new Client(typed(input, "run", "--tool", "Read", "--input", "-"));
    assertThat(client.offer()).isEmpty();
    assertThat(client.declined().in()).hasContent(input);
  }

  @Test
  void declinesANestedProjectAndOtherJvmOptions() throws IOException {
    Path inner = scratch.project().resolve("inner");
    Files.createDirectories(inner.resolve(".git"));
    Invocation call = typed("", "run", "--tool", "Glob", "*");
    assertThat(new Client(moved(call, inner, Keyboard.NONE)).offer()).isEmpty();
    scratch.environment().put("TOOLHOST_JAVA_OPTS", "-Xmx256m");
    assertThat(new Client(typed("", "run", "--tool", "Glob", "*")).offer()).isEmpty();
  }

  @Test
  void isFoundThroughTheProjectFlag() throws IOException {
    Invocation call =
        typed(
            "",
            "run",
            "--project",
            scratch.project().toString(),
            "--tool",
            "Glob",
            "*",
            "path=" + scratch.project());
    assertThat(new Client(moved(call, scratch.project().getRoot(), Keyboard.NONE)).offer())
        .hasValue(0);
  }

  @Test
  void declinesAnotherBuild() throws Exception {
    try (Wire wire = Address.of(typed(""), scratch.project()).connect()) {
      wire.send(Message.of(Message.Kind.OFFER, 0, "another build"));
      assertThatThrownBy(() -> wire.receive(0)).isInstanceOf(EOFException.class);
    }
  }

  @Test
  void canBeStoppedWhileSettingsDoNotLoad() throws Exception {
    scratch.userSettings("{\"permissions\": ");
    assertThat(new Client(typed("", "run", "--tool", "Glob", "*")).offer()).isEmpty();
    assertThat(daemon.control("stop")).contains("has stopped");
    daemon.awaitEnd();
  }

  @Test
  void canBeStoppedWhileABrokenFileHidesTheRoot() throws Exception {
    Files.delete(scratch.project().resolve(".git"));
    scratch.write("settings.json", "{\"permissions\": ");
    assertThat(daemon.control("stop")).contains("has stopped");
  }

  @Test
  void warnsOfSettingsThatItCannotUse() throws Exception {
    scratch.userSettings("{\"daemon\": {\"idleSeconds\": 0}}");
    assertThat(bash("true").err()).contains("idleSeconds", "ignored");
    assertThat(daemon.control("status")).contains("1800 s");
  }

  @Test
  void endsWhenIdle() throws Exception {
    scratch.userSettings("{\"daemon\": {\"idleSeconds\": 1}}");
    bash("true");
    daemon.awaitEnd();
    assertThat(daemon.control("status")).contains("not running");
  }

  @Test
  void listensUnderAHomeTooLongForASocket() throws Exception {
    daemon.close();
    scratch.environment().put("TOOLHOST_HOME", scratch.toolhostHome() + "-long".repeat(30));
    daemon = new RunningDaemon(scratch);
    assertThat(bash("echo hi").out()).isEqualTo("hi\n");
    Path socket = Address.of(typed(""), scratch.project()).socket().toRealPath();
    daemon.close();
    assertThat(socket.getParent()).doesNotExist();
  }
}
