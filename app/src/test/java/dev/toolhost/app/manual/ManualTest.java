package dev.toolhost.app.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.app.Commands;
import dev.toolhost.app.Scratch;
import dev.toolhost.runtime.process.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ManualTest {
  @TempDir Path temp;

  @Test
  void theManualPageHasEveryCommandOptionAndExample() {
    CommandLine model = Commands.cli().model();
    String roff = ManPage.of(model, "1.2.3");
    String text = roff.replace("\\-", "-");
    for (Page page : Page.all(model)) {
      assertThat(text).contains(page.path()).contains(page.spec().optionsMap().keySet());
      assertThat(page.spec().usageMessage().footer()).as("examples of " + page.path()).isNotEmpty();
    }
    assertThat(text)
        .contains("toolhost 1.2.3", "toolhost run --tool Read", "denied, needs_approval")
        .doesNotContain("%n");
    assertThat(roff.lines())
        .allMatch(
            line ->
                line.matches("(\\.(TH|SH|SS|TP|PP|RS|RE|nf|fi|nh|ad)\\b|\\\\&|\\\\fB|toolhost).*"));
  }

  /** The last word is the one being completed. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      do;                          doctor
      --project mcp tru;           trust
      --yes mcp logo;              logout
      mcp add --sc;                --scope
      tools --format a;            anthropic
      --output = j;                json
      run --tool R;                Read R$(x)
      describe Gr;                 Grep
      --settings do;               ''
      mcp add x -- --ye;           ''
      """)
  void bashCompletes(String typed, String expected) throws Exception {
    Optional<Path> bash = Programs.findInSystem("bash");
    assumeTrue(bash.isPresent(), "bash is not installed");
    String script =
        new Scratch(temp).run("completion", "bash").out()
            + """
            toolhost() { printf '%s  About it.\\n' Read Grep 'R$(x)'; }
            COMP_WORDS=(toolhost "$@") COMP_CWORD=$#
            _toolhost toolhost "${!#}"
            echo "${COMPREPLY[*]}"
            """;
    List<String> command = new ArrayList<>(List.of(bash.get().toString(), "-c", script, "bash"));
    command.addAll(List.of(typed.split(" ")));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).strip())
        .isEqualTo(expected);
  }

  @Test
  void aShellMustBeNamed() throws IOException {
    Scratch scratch = new Scratch(temp);
    assertThat(scratch.run("completion").exitCode()).isEqualTo(2);
    assertThat(scratch.run("completion", "fish").exitCode()).isEqualTo(2);
    assertThat(scratch.run("completion", "zsh").out())
        .startsWith("#compdef toolhost")
        .contains("'toolhost mcp add')");
  }
}
