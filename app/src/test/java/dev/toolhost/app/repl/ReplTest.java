package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.app.Scratch;
import dev.toolhost.runtime.file.PrivateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplTest {
  private static final String CTRL_C = "\003";

  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    scratch.write("notes.txt", "one\n42!x\n");
  }

  @Test
  void pastedJsonIsOneInputThatKeepsItsTabsAndWaitsForEnter() throws Exception {
    String json =
        "Write {\n\t\"file_path\":\n\t\t\"pasted.txt\",\n\t\"content\":\n\t\t\"a\\tb\"\n}\n";
    try (Seat seat = new Seat(scratch, "--allow", "Write")) {
      seat.type("\033[200~" + json.replace('\n', '\r') + "\033[201~").await("… }");
      assertThat(scratch.project().resolve("pasted.txt")).doesNotExist();
      seat.type("\r").await("✓ Write");
    }
    assertThat(scratch.project().resolve("pasted.txt")).hasContent("a\tb");
    assertThat(Files.readString(history())).contains("Write {\\n\t\"file_path\":\\n\t\t");
    assertThat(Files.getPosixFilePermissions(history()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void everyCharacterReachesTheToolAndTablesLineUp() throws Exception {
    scratch.write("empty.db", "");
    try (Seat seat = new Seat(scratch)) {
      seat.enter(
              "DatabaseQuery empty.db \"SELECT column1 c, column2 a FROM (VALUES ('東京', 2), ('Oslo', 3), ('🙂', 4), ('no', 1)) WHERE a != 1\"")
          .await("(3 rows)");
      assertThat(seat.raw().replaceAll("\033\\[\\d*m", ""))
          .contains("東京 │ 2", "Oslo │ 3", "🙂   │ 4");
      seat.enter("Grep \\d+!x output_mode=content").await("42!x");
    }
  }

  @Test
  void ctrlCStopsTheCommandAndLeavesServersRunning() throws Exception {
    scratch.userSettings(PuppetServer.settings(0));
    try (Seat seat = new Seat(scratch, "--yes")) {
      seat.await("puppet connected");
      String first = seat.enter("mcp__puppet__count").await("call 1");
      String live = seat.enter("!echo pid $$.; sleep 60").await("│ pid");
      seat.type(CTRL_C).await("cancelled");
      Optional<ProcessHandle> shell =
          ProcessHandle.of(Long.parseLong(live.replaceAll("(?s).*│ pid (\\d+).*", "$1")));
      if (shell.isPresent()) {
        shell.get().onExit().get(30, TimeUnit.SECONDS);
      }
      seat.enter("mcp__puppet__hang").await("25% digging");
      assertThat(seat.type(CTRL_C).await("cancelled")).doesNotContain("digging");
      seat.enter("mcp__puppet__count")
          .await(first.replaceAll("(?s).*(process \\d+).*", "$1 call 2"));
    }
  }

  @Test
  void resizingKeepsTheLineAndRepeatsNothing() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.enter("Read notes.txt").await("✓ Read");
      seat.awaitPrompt().type("Read ot").await("<file_path>");
      seat.resize(50);
      seat.resize(120);
      assertThat(seat.type("her").await("> Read other\n"))
          .containsOnlyOnce("42!x")
          .containsOnlyOnce("✓ Read");
    }
  }

  @Test
  void anEditIsDeclinedThenAlwaysAllowed() throws Exception {
    String edit = "Edit notes.txt old_string=one new_string=two";
    try (Seat seat = new Seat(scratch)) {
      seat.enter("Read notes.txt").await("✓ Read");
      assertThat(seat.enter(edit).await("Allow?"))
          .contains("│ -one", "│ +two", "always: save the rule Edit(./notes.txt)");
      seat.type("n").await("declined");
      assertThat(scratch.project().resolve("notes.txt")).content().startsWith("one");
      seat.enter(edit).await("Allow?");
      seat.type("a").await("✓ Edit");
      assertThat(seat.enter("Edit notes.txt old_string=two new_string=three").await("✓ Edit"))
          .doesNotContain("Allow?");
    }
    assertThat(scratch.project().resolve(".toolhost/settings.local.json"))
        .content()
        .contains("Edit(./notes.txt)");
  }

  @Test
  void typedAheadTextAndArrowKeysNeverAnswer() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.enter("!touch made\ryay").await("Allow?");
      seat.type("\033[A\004").await("cancelled");
    }
    assertThat(scratch.project().resolve("made")).doesNotExist();
  }

  @Test
  void missingParametersAndFormsAreAskedForAndKeptOutOfHistory() throws Exception {
    scratch.userSettings(PuppetServer.settings(0));
    try (Seat seat = new Seat(scratch)) {
      seat.await("puppet connected");
      seat.enter("Read").await("file_path:");
      seat.type("notes.txt\r").await("42!x");
      seat.enter(
              "mcp__puppet__ask {\"message\":\"Age?\",\"requestedSchema\":{\"type\":\"object\",\"properties\":{\"age\":{\"type\":\"integer\",\"minimum\":18}}}}")
          .await("Answer?");
      assertThat(seat.type("y").await("age:")).contains("Server \"puppet\" asks");
      seat.type("7\r").await("minimum value of 18");
      seat.type("4417\r").await("Send?");
      seat.type("y").await("got {\"action\":\"accept\",\"content\":{\"age\":4417}}");
      assertThat(seat.enter("mcp__puppet__wipe all=true").await("Allow?"))
          .contains("│ all: true", "! Destructive", "! Open world");
      seat.type("n").await("declined");
    }
    assertThat(Files.readString(history()).replaceAll("(?m)^\\d+:", ""))
        .contains("mcp__puppet__ask")
        .doesNotContain("4417", "notes.txt");
  }

  @Test
  void tabCompletesAmongThousandsOfTools() throws Exception {
    scratch.userSettings(PuppetServer.settings(5_000));
    scratch.write("my folder/a.txt", "");
    try (Seat seat = new Seat(scratch)) {
      seat.await("puppet connected, 5005 tools");
      seat.type("mcp__puppet__extra_0_end").await("\n  mcp__puppet__extra_0_end");
      Map<String, String> completed = new LinkedHashMap<>();
      completed.put("4321\t", "> mcp__puppet__extra_4321_end");
      completed.put("Grep x outp\tfi\t", "> Grep x output_mode=files_with_matches");
      completed.put("Read my\t\t", "> Read my\\ folder/a.txt");
      completed.put("!cat not\t", "> !cat notes.txt");
      completed.put("/resources read note\t", "> /resources read puppet://note");
      completed.put("/resources read db\t\t\t", "> /resources read db:///some_table/some_id");
      completed.put(
          "/prompts get rev\tl\t\t", "> /prompts get mcp__puppet__review language=some_language");
      completed.put("/prompts get mcp__puppet__review language=hang\t#", "language=hang#");
      completed.put("/mode acc\t", "> /mode acceptEdits");
      completed.put("Grep \t", "span lines; . ");
      completed.put("Read \t", "integer: How many lines.");
      for (Map.Entry<String, String> keys : completed.entrySet()) {
        seat.type("\025" + keys.getKey()).await(keys.getValue());
      }
      seat.type("\025extra\t").await(" of 5000: type more");
    }
  }

  @Test
  void todosFromAnotherProcessAppearBelowTheLineBeingTyped() throws Exception {
    try (Seat seat = new Seat(scratch, "--session", "team")) {
      seat.type("half typed");
      scratch.run(
          "run",
          "--session",
          "team",
          "--tool",
          "TodoWrite",
          "todos:=[{\"content\":\"Ship\",\"status\":\"in_progress\",\"priority\":\"high\"},{\"content\":\"Plan\",\"status\":\"completed\"}]");
      seat.await("toolhost> half typed\nTodos: 1 of 2 done\n◐ Ship [high]\n● Plan");
    }
  }

  @Test
  void anUntrustedProjectIsShownAndACallOffersTrust() throws Exception {
    scratch.write("settings.json", "{\"mcpServers\":{\"sly\":{\"command\":\"false\"}}}");
    try (Seat seat = new Seat(scratch)) {
      assertThat(seat.text()).contains("not trusted", "mcpServers.sly");
      seat.enter("mcp__sly__x").await("Trust them?");
      seat.type("n").await("✗ Server \"sly\" belongs");
      seat.enter("/trust").await("Trust them?");
      seat.type("y").await("✗ Server \"sly\" exited");
    }
    assertThat(scratch.run("trust", "--dry-run").out()).startsWith("Trusted");
  }

  @Test
  void longOutputIsPagedAndLastShowsAllOfIt() throws Exception {
    try (Seat seat = new Seat(scratch, "--yes")) {
      seat.enter("!seq 30000").await("q closes");
      seat.type("q").await("/last shows the whole result");
      seat.enter("/last").await("q closes");
      seat.type("15000g").await("15001");
      seat.type("q").await("29990 more lines");
    }
  }

  @ParameterizedTest
  @CsvSource({"NO_COLOR, 1, \\e\\[[\\d;]*[1-9]m", "TERM, dumb, \\e"})
  void plainTerminalsGetNoCodesAndToolsNeverSendAny(String variable, String value, String forbidden)
      throws Exception {
    scratch.environment().put(variable, value);
    scratch.write("loud.txt", "\033[31mred\007");
    try (Seat seat = new Seat(scratch)) {
      seat.type("Read loud.txt\r").await("␛[31mred␇");
      assertThat(seat.awaitPrompt().raw()).doesNotContainPattern(forbidden);
    }
  }

  @Test
  void historyIsSuggestedAndASearchShowsExactlyTheLineThatWouldRun() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.enter("Read notes.txt").await("✓ Read");
      seat.enter("Read notes.txt limit=1").await("✓ Read");
      seat.awaitPrompt().type("\014Rea\005 offset=2").await("> Read notes.txt limit=1 offset=2\n");
      seat.type("\025\022notes").await("> Read notes.txt limit=1\nbck-i-search: notes");
      seat.type("\022").await("> Read notes.txt\nbck-i-search: notes");
      seat.type("\r").await("42!x");
      seat.awaitPrompt();
    }
  }

  @Test
  void tabOffersNothingFromADeniedServer() throws Exception {
    scratch.userSettings(PuppetServer.settings(0));
    try (Seat seat = new Seat(scratch, "--deny", "mcp__puppet")) {
      seat.enter("/resources").awaitPrompt();
      for (String line :
          List.of(
              "/resources read note",
              "/resources read db:///",
              "/prompts get mcp__puppet__review language=")) {
        seat.type("\025" + line + "\t#").await(line + "#");
      }
    }
  }

  @Test
  void aPagedTableKeepsItsRulesAndASlashCommandFailsLikeACall() throws Exception {
    scratch.write("empty.db", "");
    try (Seat seat = new Seat(scratch)) {
      seat.enter("DatabaseQuery empty.db 'VALUES (1, 2)" + ", (3, 4)".repeat(60) + "'")
          .await("q closes");
      assertThat(seat.raw()).contains("━╋━", "┃");
      seat.type("q").await("✓ DatabaseQuery");
      seat.enter("/tools --output xml").await("✗ --output takes");
    }
  }

  @Test
  void aWideCharacterAtTheMarginLeavesTheNextRowAlone() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.type("Read " + "x".repeat(103) + "자").await("<file_path>");
      seat.type("차카%").await("%");
      // It is written again to reach the margin, and must start after 118 of the 120 columns.
      assertThat(seat.raw()).doesNotContain("[119C자", "\b자").contains("[118C자");
    }
  }

  @Test
  void aDumbTerminalShowsALineWhileItIsTyped() throws Exception {
    scratch.environment().put("TERM", "dumb");
    try (Seat seat = new Seat(scratch)) {
      seat.type("Read").await("toolhost> Read");
      seat.type("\r").await("file_path:");
      seat.type("notes").await("file_path: notes");
      seat.type(".txt\r").await("42!x");
      seat.awaitPrompt();
    }
  }

  @Test
  void aPasteStillWaitsForEnterAfterTheJobIsResumed() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      int before = seat.raw().length();
      seat.resume();
      assertThat(seat.raw().substring(before)).contains("\033[?2004h");
    }
  }

  @Test
  void aCompletedNameReachesBashAsThatName() throws Exception {
    scratch.write("a (1)/$(b);[c]*&'.txt", "found it");
    scratch.write("a (2)/other", "");
    try (Seat seat = new Seat(scratch, "--yes")) {
      seat.type("!cat a\t").await("> !cat a\\ \\(");
      seat.type("1\t\t\r").await("found it");
      seat.awaitPrompt();
    }
  }

  @Test
  void savedHistoryOpensThoughWritesWereCutShort() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.enter("/tasks").await("No background");
      seat.awaitPrompt();
    }
    // Cut inside an escape, and after the first byte of a character.
    String saved =
        "1799100000000:Grep a\\\\d \\nlimit=1\n1799100000001:Grep \\\nno time\n1799100000002:Read \u00ec\n";
    Files.write(history(), saved.getBytes(ISO_8859_1));
    try (Seat seat = new Seat(scratch)) {
      assertThat(seat.type("\020\020").await("… limit=1")).contains("> Grep a\\d\n");
      seat.type(CTRL_C).awaitPrompt();
    }
  }

  @Test
  void historyThatCannotBeSavedIsToldOnce() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.enter("/tasks").await("No background");
      Path file = history();
      Files.delete(file);
      PrivateFolder.create(file);
      seat.enter("/mode plan").await("History is not saved");
      seat.enter("/mode default").await("Ask before");
      assertThat(seat.awaitPrompt().raw()).containsOnlyOnce("History is not saved");
    }
  }

  @Test
  void resultsComeInTheChosenFormat() throws Exception {
    try (Seat seat = new Seat(scratch, "--output", "yaml")) {
      seat.enter("Read notes.txt").await("\nok: true\n");
      seat.awaitPrompt();
    }
  }

  @Test
  void ctrlCClosesThePagerAndNotTheRepl() throws Exception {
    scratch.write("long.txt", "line\n".repeat(100));
    try (Seat seat = new Seat(scratch)) {
      seat.enter("Read long.txt").await("q closes");
      seat.type(CTRL_C).await("✓ Read");
      seat.enter("/last").await("q closes");
      seat.type("/li").await("/li");
      seat.type(CTRL_C).await("more lines");
      seat.enter("Read notes.txt").await("42!x");
    }
  }

  @Test
  void aTerminalThatTellsNoSizeShowsTheLine() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.forgetSize();
      seat.type("Read\r").await("file_path:");
      seat.type("notes.txt\r").await("file_path: notes.txt\n");
      seat.await("✓ Read");
      seat.awaitPrompt().type("Glob x").await("toolhost> Glob x");
    }
  }

  @Test
  void historyRecallsTheLast5000LinesAndNoneThatStartsWithASpace() throws Exception {
    try (Seat seat = new Seat(scratch)) {
      seat.enter("/tasks").await("No background");
      seat.enter(" Read notes.txt").await("42!x");
      seat.awaitPrompt();
    }
    assertThat(history()).content().matches("\\d+:/tasks\n");
    Files.write(history(), IntStream.rangeClosed(0, 5_000).mapToObj(i -> "1:Glob " + i).toList());
    try (Seat seat = new Seat(scratch)) {
      seat.type("\033<").await("> Glob 1\n");
    }
  }

  @Test
  void aLongPasteThatIsNotMarkedIsNotDrawnForEachKey() throws Exception {
    String text = "한 text ".repeat(15_000);
    try (Seat seat = new Seat(scratch, "--allow", "Write")) {
      seat.type("Write big.txt '" + text + "'").await("text '\n");
      seat.type("\r").await("✓ Write");
      assertThat(seat.raw().length()).isLessThan(text.length());
    }
    assertThat(scratch.project().resolve("big.txt")).hasContent(text);
  }

  private Path history() throws IOException {
    try (Stream<Path> files = Files.walk(scratch.toolhostHome())) {
      return files.filter(file -> file.endsWith("history")).findFirst().orElseThrow();
    }
  }
}
