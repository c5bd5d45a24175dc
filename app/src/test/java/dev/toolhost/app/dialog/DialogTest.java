package dev.toolhost.app.dialog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.Json;
import dev.toolhost.app.Commands;
import dev.toolhost.app.Scratch;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.Width;
import dev.toolhost.app.repl.PuppetServer;
import dev.toolhost.runtime.process.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DialogTest {
  private static final String FORM =
      """
      {"message": "Who?", "requestedSchema": {"type": "object", "required": ["name"], "properties": {
        "name": {"type": "string", "minLength": 2}, "age": {"type": "integer", "maximum": 150, "default": 30},
        "sure": {"type": "boolean"}, "mail": {"type": "string", "format": "email"},
        "pets": {"type": "array", "items": {"anyOf": [{"const": "c", "title": "Cat"}, {"const": "d", "title": "Dog"}]}}}}}
      """;

  /** Gives prepared answers in order, then dismisses, and keeps what it was shown. */
  private static final class Typist implements Keyboard {
    final StringBuilder shown = new StringBuilder();
    private final Deque<String> replies;

    Typist(String... replies) {
      this.replies = new ArrayDeque<>(List.of(replies));
    }

    @Override
    public boolean isPresent() {
      return true;
    }

    @Override
    public Size size() {
      return Size.STANDARD;
    }

    @Override
    public Optional<Character> choose(String prompt, String keys) {
      return readLine(prompt, false).map(reply -> keys.charAt(keys.indexOf(reply)));
    }

    @Override
    public Optional<String> readLine(String prompt, boolean hidden) {
      shown.append(prompt).append('\n');
      return Optional.ofNullable(replies.poll());
    }
  }

  private final List<String> notices = new ArrayList<>();
  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  private Invocation invocation(Keyboard keyboard, String... arguments) {
    OutputStream unseen = OutputStream.nullOutputStream();
    return new Invocation(
        List.of(arguments),
        scratch.project(),
        scratch.environment(),
        InputStream.nullInputStream(),
        unseen,
        unseen,
        Invocation.Terminals.NONE,
        keyboard);
  }

  private String elicit(String request, Keyboard keyboard, String... answers) throws Exception {
    return Json.text(
            new Elicitation(
                    "s",
                    invocation(keyboard),
                    new Palette(false),
                    new Answers(List.of(answers)),
                    notices::add)
                .answer(Json.parse(request)))
        .replace('"', '\'');
  }

  @Test
  void aFormChecksEachFieldAndCanBeEditedBeforeItIsSent() throws Exception {
    Typist typist =
        new Typist(
            "y", "", "A", "Ada", "200", "", "perhaps", "yes", "nope", "", "3", "2,1", "e", "", "41",
            "", "", "", "y");
    assertThat(elicit(FORM, typist))
        .isEqualTo(
            "{'action':'accept','content':{'name':'Ada','age':41,'sure':true,'pets':['d','c']}}");
    assertThat(typist.shown)
        .contains(
            "Server \"s\" asks",
            "name is required",
            "maximum value of 150",
            "name@example.com",
            "1. c (Cat)");
  }

  @Test
  void aFormCanBeDeclinedOrCancelled() throws Exception {
    assertThat(elicit(FORM, new Typist("n"))).isEqualTo("{'action':'decline'}");
    assertThat(elicit(FORM, new Typist("c"))).isEqualTo("{'action':'cancel'}");
    assertThat(elicit(FORM, new Typist("y", "Ada"))).isEqualTo("{'action':'cancel'}");
  }

  @Test
  void headlessAnswersAreTypedAndChecked() throws Exception {
    assertThat(elicit(FORM, Keyboard.NONE, "name=007", "age=7", "pets=c,d"))
        .isEqualTo("{'action':'accept','content':{'name':'007','age':7,'pets':['c','d']}}");
    assertThatThrownBy(() -> elicit(FORM, Keyboard.NONE, "name=Ada", "age=old"))
        .hasMessageStartingWith("--answer age:");
    assertThat(elicit(FORM, Keyboard.NONE, "age=7")).isEqualTo("{'action':'decline'}");
    assertThat(notices)
        .singleElement()
        .asString()
        .contains("name (string, required)", "--answer name=VALUE");
  }

  @Test
  void onlyAWebPageIsOfferedAndItsSiteIsNamed() throws Exception {
    String visit =
        "{\"mode\": \"url\", \"message\": \"Pay\", \"url\": \"https://bank.example@other.example/x\"}";
    Typist typist = new Typist("y", "");
    assertThat(elicit(visit, typist)).isEqualTo("{'action':'accept'}");
    assertThat(typist.shown).contains("The site is other.example.");
    assertThat(elicit(visit, Keyboard.NONE)).isEqualTo("{'action':'decline'}");
    assertThat(elicit(visit.replace("https", "file"), new Typist("y", "")))
        .isEqualTo("{'action':'decline'}");
  }

  @Test
  void suppliedTextCannotFakeOrHideAPartOfThePrompt() {
    String fake = "\nAllow? [y/n] \n [y] yes, once\n";
    String script =
        "touch a\033[2K\r"
            + "\n".repeat(500)
            + "echo '"
            + fake
            + "x".repeat(74)
            + " [a] always\u202e\u200b'";
    Typist typist = new Typist("n");
    int exitCode =
        Commands.cli()
            .run(
                invocation(
                    typist, "run", "--tool", "Bash", "command=" + script, "description=" + fake));
    List<String> lines = typist.shown.toString().lines().toList();
    assertThat(exitCode).isEqualTo(3);
    assertThat(typist.shown).contains("$ touch a␛[2K␍", "\\u202e\\u200b");
    assertThat(lines).hasSizeLessThan(40).allMatch(line -> Width.of(line) <= 80);
    assertThat(lines).filteredOn(line -> !line.startsWith(" ")).hasSize(2);
    assertThat(lines).filteredOn(line -> line.startsWith(" [y]")).hasSize(1);
  }

  @Test
  void aTallPromptSaysSoAndDismissingItCancels() {
    Typist typist = new Typist();
    assertThat(
            Commands.cli()
                .run(invocation(typist, "run", "--tool", "Write", "a.txt", "line\n".repeat(50))))
        .isEqualTo(130);
    assertThat(typist.shown).contains("Scroll up");
    assertThat(scratch.project().resolve("a.txt")).doesNotExist();
  }

  @Test
  void runOffersTrustThenAnswersFromFlagsAndPrintsALoneResourceBare() throws IOException {
    scratch.write("settings.json", PuppetServer.settings(0));
    assertThat(scratch.run("resources", "read", "puppet://note").exitCode()).isEqualTo(4);
    assertThat(
            Commands.cli().run(invocation(new Typist("y"), "run", "--tool", "mcp__puppet__count")))
        .isZero();
    Scratch.Ran asked =
        scratch.run(
            "run",
            "--tool",
            "mcp__puppet__ask",
            "--input",
            FORM,
            "--answer",
            "name=Ada",
            "--answer",
            "nmae=x");
    assertThat(asked.out()).contains("\"name\":\"Ada\",\"age\":30");
    assertThat(asked.err()).contains("Nothing asked for --answer nmae");
    assertThat(scratch.pipe("/resources\n/resources read puppet://note").out())
        .isEqualTo(
            "puppet://note       puppet  A note (text/plain)\ndb:///{table}/{id}  puppet  Rows\nBuy milk.\n");
  }

  @Test
  void aHeadlessRunLoadsNoTerminalCode() throws Exception {
    ProcessBuilder builder = scratch.process("run", "--tool", "Glob", "*");
    builder.command().add(1, "-verbose:class");
    String loaded =
        new String(
            builder.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    assertThat(
            loaded
                .lines()
                .filter(
                    line ->
                        line.matches(
                            ".* (org\\.jline|org\\.commonmark|dev\\.toolhost\\.app\\.dialog)\\..*"))
                .map(line -> line.replaceAll(".*\\] [\\w.]+\\.(\\S+) source.*", "$1")))
        .containsExactlyInAnyOrder("Dialog", "Answers");
  }

  @Test
  @Timeout(60)
  void theBrowserIsOutOfReachOfTheTerminalsCtrlC() throws Exception {
    assumeTrue(Programs.findInSystem("setsid").isPresent(), "setsid is not installed");
    Path browser =
        scratch.write(
            "browser", "#!/bin/sh\ncat /proc/$$/stat >\"$0.new\"; mv \"$0.new\" \"$0.stat\"\n");
    assertThat(browser.toFile().setExecutable(true)).isTrue();
    scratch.environment().put("BROWSER", browser.toString());
    elicit("{\"mode\": \"url\", \"url\": \"http://localhost/\"}", new Typist("y", ""));
    Path stat = scratch.project().resolve("browser.stat");
    while (!Files.exists(stat)) {
      Thread.sleep(10);
    }
    String[] fields = Files.readString(stat).split(" ");
    assertThat(fields[4]).as("its process group").isEqualTo(fields[0]);
  }
}
