package dev.toolhost.app.repl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    scratch.write("a.txt", "alpha\n");
  }

  @Test
  void printsOnlyResultsAndExitsWithTheFirstFailure() {
    Scratch.Ran ran =
        scratch.pipe(
            "\ufeff# a note\r\n!echo one\r\n\r\nNope\nWrite b.txt x\n!echo two\n/exit\n!echo three\n");
    assertThat(ran.out()).isEqualTo("one\ntwo\n");
    assertThat(ran.err()).contains("Nope", "--allow");
    assertThat(ran.exitCode()).isEqualTo(2);
  }

  @Test
  void takesJsonOverLinesAndQuotedValuesThatLookLikeKeys() {
    Scratch.Ran ran =
        scratch.pipe(
            "Write {\n\t\"file_path\": \"b.txt\",\n\t\"content\": \"}\"\n}\nWrite c.txt 'x=1\ny'\n",
            "--yes");
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    assertThat(scratch.project().resolve("b.txt")).hasContent("}");
    assertThat(scratch.project().resolve("c.txt")).hasContent("x=1\ny");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "Write b.txt 'open|ended inside a quote",
        "Write b.txt content@=-|holds the commands",
        "Write b.txt two words|names no parameter",
        "{\"a\": 1}|name before the JSON",
        "Read {\"file_path\": a.txt}|The JSON, line 1",
        "/hepl|Did you mean /help",
        "/last|No call",
        "/tools --deny Read|--deny applies only when toolhost starts",
        "/explain --tool Read a.txt --yes|--yes applies only",
        "/todos --session other|--session applies only",
        "/reload --settings a.txt|takes no arguments",
        "Edit a.txt alpha|new_string",
        "Bash touch made|names no parameter",
        "/mode fast|not a permission mode",
        "/permissions add deny Bash(|Bash(",
        "/permissions remove Read|There is no rule"
      })
  void badInputSaysWhatIsWrongAndChangesNothing(String line, String message) {
    Scratch.Ran ran = scratch.pipe(line, "--yes");
    assertThat(ran.err()).contains(message);
    assertThat(ran.exitCode()).isNotZero();
    assertThat(scratch.project().toFile().list()).containsExactlyInAnyOrder(".git", "a.txt");
  }

  @Test
  void anEditTakesItsTwoTextsInOrder() {
    Scratch.Ran ran = scratch.pipe("Read a.txt\nEdit a.txt alpha 'x=1 y'\n", "--yes");
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    assertThat(scratch.project().resolve("a.txt")).hasContent("x=1 y\n");
  }

  @Test
  void rulesAreAddedListedExplainedAndRemoved() {
    Scratch.Ran ran =
        scratch.pipe(
            "/permissions add deny Read(a.txt)\n/permissions\n/explain Read a.txt\n/permissions remove Read(a.txt)\nRead a.txt\n");
    assertThat(ran.out())
        .containsSubsequence(
            "Saved deny",
            "deny  Read(a.txt)  .toolhost/settings.local.json",
            "deny: ",
            "Removed",
            "alpha");
  }

  @Test
  void modesApplyUnlessASettingsFileForbidsBypassing() throws IOException {
    scratch.userSettings("{\"permissions\": {\"disableBypassPermissionsMode\": \"disable\"}}");
    Scratch.Ran ran =
        scratch.pipe("/mode bypassPermissions\nWrite b.txt x\n/mode acceptEdits\nWrite c.txt x\n");
    assertThat(ran.err()).contains("is disabled in");
    assertThat(scratch.project().resolve("b.txt")).doesNotExist();
    assertThat(scratch.project().resolve("c.txt")).exists();
  }

  @Test
  void slashCommandsShareTheSessionAndTheOutputFormat() throws IOException {
    String script = "Bash 'sleep 60' run_in_background=true\n/tasks\n/describe Glob\n";
    List<String> lines = scratch.pipe(script, "--yes", "--output", "json").out().lines().toList();
    assertThat(Json.parse(lines.get(1)).at("/0/status").asText()).isEqualTo("running");
    assertThat(Json.parse(lines.get(2)).path("name").asText()).isEqualTo("Glob");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Bash(echo \"a  b\" 'c')",
        "Bash(npm init --scope user x)",
        "Bash(npm init --scope user)"
      })
  void aRuleIsSavedAsItWasTyped(String rule) throws IOException {
    Scratch.Ran ran =
        scratch.pipe(
            "/permissions add deny "
                + rule
                + "\n/permissions add --scope user ask "
                + rule
                + "\n/permissions remove deny "
                + rule
                + " --scope local");
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    assertThat(
            Json.parse(Files.readString(scratch.toolhostHome().resolve("settings.json")))
                .at("/permissions/ask/0")
                .asText())
        .isEqualTo(rule);
  }

  @Test
  void aShellLineIsExplainedAsItWouldRun() {
    assertThat(
            scratch
                .pipe(
                    "/explain !echo 'a; rm b'\n/explain !echo a; rm b",
                    "--deny",
                    "Bash(rm *)",
                    "--allow",
                    "Bash(echo *)")
                .out())
        .startsWith("allow")
        .containsOnlyOnce("deny:");
  }

  @Test
  void aShellLineContinuesAfterAnOddNumberOfBackslashes() {
    assertThat(scratch.pipe("!echo a\\\\\n!echo b\\\\\\\nc\n", "--yes").out())
        .isEqualTo("a\\\nb\\c\n");
  }

  @Test
  @Timeout(60)
  void aValueOfVeryManyLinesIsReadOnce() {
    String text = "\"a\" }\n".repeat(300_000);
    Scratch.Ran ran = scratch.pipe("Write b.txt \\\n'" + text + "'\n!echo after", "--yes");
    assertThat(ran.out()).endsWith("after\n");
    assertThat(scratch.project().resolve("b.txt")).hasSize(text.length());
  }

  @Test
  void lastSaysWhereItCutsAResult() {
    String shown = scratch.pipe("!head -c 17000000 /dev/zero | tr '\\0' x\n/last", "--yes").out();
    assertThat(shown.substring(shown.length() - 300))
        .contains("x\n[Cut at 16 MiB. The rest is in /");
  }
}
