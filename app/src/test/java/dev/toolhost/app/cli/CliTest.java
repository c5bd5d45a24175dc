package dev.toolhost.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.app.Commands;
import dev.toolhost.app.Scratch;
import dev.toolhost.runtime.process.Programs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class CliTest {
  private static final String TODOS =
      "{\"todos\": [{\"content\": \"Try 雪\", \"status\": \"in_progress\"}]}";

  private Scratch scratch;

  @BeforeEach
  void makeScratch(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  @Test
  void todosLastPerSessionName() {
    assertThat(
            scratch
                .run("run", "--tool", "TodoWrite", "--input", TODOS, "--session", "../a")
                .exitCode())
        .isZero();
    assertThat(scratch.run("--session", "../a", "todos").out()).contains("◐", "Try 雪");
    assertThat(scratch.run("todos").out()).doesNotContain("Try");
  }

  @Test
  void inputComesAsYamlAFileOrStandardInput() throws IOException {
    scratch.write("in.json", "\uFEFF" + TODOS + "\r\n");
    assertThat(scratch.run("run", "--tool", "TodoWrite", "--input", "@in.json").out())
        .contains("Try 雪");
    assertThat(scratch.pipe(TODOS, "run", "--tool", "TodoWrite", "--input", "-").out())
        .contains("Try 雪");
    assertThat(
            scratch
                .run(
                    "run",
                    "--tool",
                    "TodoWrite",
                    "--input",
                    "todos:\n- content: Yaml\n  status: pending")
                .out())
        .contains("Yaml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", "@/dev/stdin"})
  void inputComesThroughARealPipe(String input) throws Exception {
    Process process =
        scratch
            .process("run", "--tool", "TodoWrite", "--input", input)
            .redirectErrorStream(true)
            .start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(TODOS.getBytes(UTF_8));
    }
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains("◐ Try 雪");
  }

  @ParameterizedTest
  @CsvSource({
    "run, usage, 2",
    "runn, usage, 2",
    "run --tool TodoWrite --bogus, usage, 2",
    "run --tool TodoWrite --timeout soon, usage, 2",
    "run --tool TodoWrite --yes --permission-mode plan, usage, 2",
    "run --tool TodoWrite, invalid_input, 2",
    "run --tool TodoWrite --input {, invalid_input, 2",
    "run --tool Nope, unknown_tool, 2",
    "run --tool Nope a=1, unknown_tool, 2",
    "run --tool TodoWrite todos=[] --deny TodoWrite, denied, 3",
    "--deny TodoWrite run --tool TodoWrite todos=[] --deny Other, denied, 3",
    "run --tool TodoWrite todos=[] --settings gone.json, settings, 4"
  })
  void everyFailureHasItsKindAndExitCode(String line, String kind, int exitCode)
      throws IOException {
    Scratch.Ran text = scratch.run(line.split(" "));
    assertThat(text.exitCode()).isEqualTo(exitCode);
    assertThat(text.out()).isEmpty();
    assertThat(text.err()).startsWith("toolhost: ").doesNotContain("Exception");

    Scratch.Ran json = scratch.run((line + " --output json").split(" "));
    assertThat(json.exitCode()).isEqualTo(exitCode);
    assertThat(json.json().path("ok").asBoolean(true)).isFalse();
    assertThat(json.json().at("/error/kind").asText()).isEqualTo(kind);
  }

  @Test
  void anUntrustedProjectsServerWaitsForTrust() throws IOException {
    scratch.write(
        "settings.json",
        "{\"mcpServers\": {\"note-box\": {\"command\": \"touch\", \"args\": [\"started\"]}}}");
    Scratch.Ran ran = scratch.run("run", "--tool", "mcp__note_box__get");
    assertThat(ran.exitCode()).isEqualTo(4);
    assertThat(ran.err()).contains("toolhost trust");
    assertThat(scratch.project().resolve("started")).doesNotExist();
    assertThat(scratch.run("trust").out()).contains("note-box", "touch", "started");
  }

  @Test
  void explainNamesTheRuleAndItsFile() throws IOException {
    Path file = scratch.userSettings("{\"permissions\": {\"ask\": [\"TodoWrite\"]}}");
    JsonNode verdict =
        scratch.run("explain", "--tool", "TodoWrite", "todos=[]", "--output", "json").json();
    assertThat(verdict.path("verdict").asText()).isEqualTo("ask");
    assertThat(verdict.path("rule").asText()).isEqualTo("TodoWrite");
    assertThat(verdict.path("source").asText()).isEqualTo(file.toString());
  }

  @Test
  void aResultThatCannotBeWrittenIsAFailure() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    assertThat(
            Commands.cli()
                .run(scratch.invocation(InputStream.nullInputStream(), full, err, "tools")))
        .isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("No space left");
  }

  @Test
  void everyCommandsHelpFitsATerminalAndHasExamplesThatParse() {
    Deque<CommandLine> commands = new ArrayDeque<>(List.of(Commands.cli().model()));
    while (!commands.isEmpty()) {
      CommandLine command = commands.remove();
      commands.addAll(command.getSubcommands().values());
      String[] words = (command.getCommandSpec().qualifiedName() + " --help").split(" ");
      String help = scratch.run(Arrays.copyOfRange(words, 1, words.length)).out();
      assertThat(help)
          .contains("Usage: " + command.getCommandSpec().qualifiedName(), "Examples:\n  ");
      assertThat(help.lines()).allMatch(line -> line.length() <= 80);
      for (String example : help.substring(help.indexOf("Examples:\n")).lines().skip(1).toList()) {
        assertThat(example).as("an example that is not wrapped").contains("toolhost");
        String[] typed =
            example
                .replaceAll("'[^']*'", "quoted")
                .replaceAll(".*toolhost ?| < .*|\\)$", "")
                .split(" +");
        assertThat(
                Commands.cli()
                    .model()
                    .parseArgs(typed[0].isEmpty() ? new String[0] : typed)
                    .unmatched())
            .as(example)
            .isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"run --tool Read --input -", "--yes"})
  @Timeout(60)
  void aCancelEndsTheWaitForStandardInput(String line) {
    Thread command = Thread.currentThread();
    Semaphore more = new Semaphore(0);
    InputStream silent =
        new InputStream() {
          @Override
          public int read() {
            command.interrupt();
            more.acquireUninterruptibly();
            return -1;
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            return read();
          }
        };
    OutputStream unseen = OutputStream.nullOutputStream();
    int exitCode = Commands.cli().run(scratch.invocation(silent, unseen, unseen, line.split(" ")));
    Thread.interrupted();
    more.release();
    assertThat(exitCode).isEqualTo(130);
  }

  @Test
  void standardInputGivesOnlyOneValue() throws IOException {
    Path file = scratch.write("a.txt", "old");
    scratch.run("run", "--tool", "Read", "a.txt");
    Scratch.Ran ran =
        scratch.pipe(
            "old", "run", "--yes", "--tool", "Edit", "a.txt", "old_string@=-", "new_string@=-");
    assertThat(ran.err()).contains("only one value");
    assertThat(file).hasContent("old");
  }

  @Test
  void anInputPastTheLimitIsRefused() throws IOException {
    try (RandomAccessFile big = new RandomAccessFile(scratch.write("big", "").toFile(), "rw")) {
      big.setLength(1L << 30);
    }
    assertThat(scratch.run("run", "--tool", "Write", "a.txt", "content@=big").err())
        .contains("larger than 64 MiB");
  }

  @Test
  @Timeout(60)
  void aCancelEndsTheWaitForANamedPipe() throws Exception {
    Optional<Path> mkfifo = Programs.findInSystem("mkfifo");
    assumeTrue(mkfifo.isPresent(), "mkfifo is not installed");
    Path pipe = scratch.project().resolve("pipe");
    new ProcessBuilder(mkfifo.get().toString(), pipe.toString()).start().waitFor();
    CompletableFuture<Scratch.Ran> ran = new CompletableFuture<>();
    Thread command =
        new Thread(() -> ran.complete(scratch.run("run", "--tool", "Read", "--input", "@pipe")));
    command.start();
    // This opens once the command has opened its end.
    try (OutputStream silent = Files.newOutputStream(pipe)) {
      command.interrupt();
      assertThat(ran.get().exitCode()).isEqualTo(130);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--yes=", "--yes=false", "--yes=no"})
  void aFlagThatIsTurnedOffAllowsNothing(String flag) {
    assertThat(scratch.run("run", flag, "--tool", "Write", "a.txt", "x").exitCode()).isNotZero();
    assertThat(scratch.project().resolve("a.txt")).doesNotExist();
  }
}
