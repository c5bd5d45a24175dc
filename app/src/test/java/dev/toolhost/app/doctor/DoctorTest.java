package dev.toolhost.app.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorTest {
  private Scratch scratch;

  @BeforeEach
  void create(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  /** The lines of one area, as "status message fix". */
  private List<String> found(String area, int exitCode, String... flags) throws IOException {
    Scratch.Ran ran =
        scratch.run(
            Stream.concat(Stream.of("doctor", "--output", "json"), Stream.of(flags))
                .toArray(String[]::new));
    assertThat(ran.exitCode()).as(ran.out()).isEqualTo(exitCode);
    assertThat(ran.err()).isEmpty();
    List<String> lines = new ArrayList<>();
    for (JsonNode check : ran.json().path("checks")) {
      String status = check.path("status").asText();
      assertThat(check.has("fix")).as("a fix for %s", check).isEqualTo(!status.equals("ok"));
      if (check.path("area").asText().equals(area)) {
        lines.add(status + " " + check.path("message").asText() + " " + check.path("fix").asText());
      }
    }
    return lines;
  }

  @Test
  void aNewProjectHasNoProblems() {
    Scratch.Ran ran = scratch.run("doctor");
    assertThat(ran.exitCode()).isZero();
    assertThat(ran.out())
        .contains(
            "java",
            "archive",
            "settings",
            "trust",
            "servers",
            "rules",
            "hooks",
            "sandbox",
            "0 problems");
  }

  @Test
  void namesEveryBrokenFileAndRuleAtOnce() throws IOException {
    scratch.write(".toolhost/settings.local.json", "{\n  \"a\": }");
    scratch.write(".toolhost/settings.json", "{\"permissions\": {\"deny\": [\"Bash(rm\"]}}");
    scratch.write(".mcp.json", "{}");
    scratch.write("settings.json", "another program's");
    scratch.userSettings("[");
    assertThat(found("settings", 1))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("problem").contains("settings.local.json, line 2"),
            line ->
                assertThat(line).startsWith("problem").contains(scratch.toolhostHome().toString()),
            line ->
                assertThat(line).startsWith("problem").contains("settings.json, line 1", "Bash(rm"),
            line -> assertThat(line).startsWith("ok").contains(".mcp.json"),
            line -> assertThat(line).contains("were not checked"));
  }

  @Test
  void namesEachBadRuleOnce() throws IOException {
    scratch.userSettings("{\"permissions\": {\"deny\": [\"Bash(rm\"], \"ask\": [\"Read()\"]}}");
    assertThat(found("settings", 1)).filteredOn(line -> line.startsWith("problem")).hasSize(2);
  }

  @Test
  void noticesClaudeSettingsUntilTheyAreLoaded() throws IOException {
    scratch.write(".claude/settings.json", "{\"permissions\": {\"deny\": [\"Read(.env)\"]}}");
    assertThat(found("settings", 0))
        .anyMatch(line -> line.contains(".claude/settings.json is not loaded"));
    assertThat(found("settings", 0, "--settings", ".claude/settings.json"))
        .allMatch(line -> line.startsWith("ok"));
  }

  @Test
  void startsNothingUntrustedAndReportsLostGuards() throws IOException {
    String settings =
        """
        {"mcpServers": {"s": {"command": "touch", "args": ["started"]}},
         "hooks": {"SessionStart": [{"hooks": [{"command": "touch started"}]}]}}""";
    scratch.write("settings.json", settings);
    assertThat(found("trust", 0))
        .singleElement()
        .asString()
        .startsWith("warning")
        .contains("mcpServers.s", "toolhost trust");
    scratch.run("trust");
    scratch.write("settings.json", settings + "\n");
    assertThat(found("trust", 1)).singleElement().asString().contains("no call runs");
    assertThat(scratch.project().resolve("started")).doesNotExist();
  }

  @Test
  void reportsABrokenExtensionOnceItIsTrusted() throws IOException {
    scratch.write(".toolhost/tools/bad.yaml", "name: [");
    scratch.write(".toolhost/resources/note.yaml", "uri: note://a\ntext: hello");
    assertThat(found("extensions", 0)).singleElement().asString().contains("0 resources");
    scratch.run("trust");
    assertThat(found("extensions", 1))
        .satisfiesExactly(
            line -> assertThat(line).contains("0 tools, 1 resource,"),
            line -> assertThat(line).startsWith("problem").contains("bad.yaml"));
  }

  @Test
  void findsRulesThatNeverDecide() throws IOException {
    scratch.userSettings(
        """
        {"mcpServers": {"my-off": {"command": "x", "disabled": true}},
         "permissions": {"deny": ["Raed(.env)", "WebFetch", "MultiEdit(a)", "mcp__my-off", "mcp__gone__x"],
          "allow": ["WebFetch(domain:example.com)", "Bash(make *)", "Edit(src/**)", "mcp__my_off__a", "grep"]}}""");
    assertThat(found("rules", 0))
        .satisfiesExactly(
            line -> assertThat(line).contains("grep", "case-sensitive"),
            line -> assertThat(line).contains("Raed(.env)", "Did you mean Read?"),
            line -> assertThat(line).contains("no tool mcp__gone__x"),
            line -> assertThat(line).contains("example.com", "never applies"));
  }

  @Test
  void timesEachServerAndChecksRulesAgainstItsTools() throws IOException {
    ObjectNode settings = Json.object();
    ObjectNode servers = settings.putObject("mcpServers");
    List<String> command = Scratch.javaCommand(OneToolServer.class);
    ArrayNode arguments =
        servers
            .putObject("good")
            .put("command", command.get(0))
            .put("sandbx", true)
            .putArray("args");
    command.subList(1, command.size()).forEach(arguments::add);
    servers
        .putObject("bad")
        .put("command", "no-such-program")
        .putObject("env")
        .put("TOKEN", "hunter22");
    settings
        .putObject("permissions")
        .putArray("allow")
        .add("mcp__good")
        .add("mcp__good__get-*")
        .add("mcp__good__put_sum");
    scratch.userSettings(Json.text(settings));
    assertThat(found("servers", 1))
        .satisfiesExactly(
            line -> assertThat(line).matches("ok good started in \\d+ ms: 1 tool, stdio.*"),
            line ->
                assertThat(line)
                    .startsWith("problem")
                    .contains("no-such-program")
                    .doesNotContain("hunter22"),
            line -> assertThat(line).contains("Did you mean sandbox?"));
    assertThat(found("rules", 1)).singleElement().asString().contains("no tool mcp__good__put_sum");
  }

  @Test
  void reportsAHookThatCannotStartAndRunsNone() throws IOException {
    scratch.userSettings(
        """
        {"hooks": {"Stop": [], "PreToolUse": [{"hooks": [{"command": "./missing.sh"}]}],
          "SessionStart": [{"hooks": [{"command": "touch ran"}]}]}}""");
    assertThat(found("hooks", 1))
        .extracting(line -> line.split(" ")[0])
        .containsExactly("warning", "problem", "ok");
    assertThat(scratch.project().resolve("ran")).doesNotExist();
  }

  @Test
  void findsMatchersThatFitNoTool() throws IOException {
    scratch.userSettings(
        """
        {"hooks": {"SessionStart": [{"matcher": "startup", "hooks": [{"command": "true"}]}],
          "PreToolUse": [{"matcher": "Edit|Wirte|MultiEdit", "hooks": [{"command": "true"}]},
            {"matcher": "Note.*", "hooks": [{"command": "true"}]},
            {"matcher": "Bash(rm *)", "hooks": [{"command": "true"}]}]}}""");
    assertThat(found("hooks", 0))
        .filteredOn(line -> line.startsWith("warning"))
        .satisfiesExactly(
            line -> assertThat(line).contains("Wirte", "Did you mean Write?"),
            line -> assertThat(line).contains("Bash(rm *)"));
  }

  @Test
  void findsAMisspeltDaemonKey() throws IOException {
    scratch.userSettings("{\"daemon\": {\"autostart\": true}}");
    assertThat(found("settings", 0))
        .anyMatch(line -> line.startsWith("warning") && line.contains("autoStart"));
  }

  @Test
  void aSandboxThatCannotStartIsAProblemOnlyWhenItIsOn() throws IOException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "The sandbox needs Linux");
    scratch.userSettings("{\"sandbox\": {\"enabled\": true, \"bwrapPath\": \"missing\"}}");
    assertThat(found("sandbox", 1))
        .singleElement()
        .asString()
        .contains("No command can run", "missing");
    scratch.userSettings("{\"sandbox\": {\"enabled\": false, \"bwrapPath\": \"missing\"}}");
    assertThat(found("sandbox", 0)).singleElement().asString().contains("would not work");
  }

  @Test
  void reportsAHomeThatIsNoFolder() throws IOException {
    scratch
        .environment()
        .put("TOOLHOST_HOME", scratch.write("file", "").resolve("home").toString());
    assertThat(found("home", 1)).singleElement().asString().contains("TOOLHOST_HOME");
  }

  @ParameterizedTest
  @CsvSource({
    "-XX:SharedArchiveFile=/a,true,In use",
    "-XX:SharedArchiveFile=/a,false,refused",
    "-Xmx1g,true,no start-up archive"
  })
  void tellsWhetherTheArchiveIsInUse(String option, boolean sharing, String expected) {
    Report report = new Report();
    InstallationChecks.archive(List.of(option), sharing, report);
    assertThat(report.text()).contains(expected);
  }

  /** A stdio server of the 2025 kind. */
  static final class OneToolServer {
    public static void main(String[] arguments) throws IOException {
      Map<String, String> results =
          Map.of(
              "initialize",
                  "{\"protocolVersion\":\"2025-06-18\",\"capabilities\":{\"tools\":{}},\"serverInfo\":{\"name\":\"one\",\"version\":\"1\"}}",
              "tools/list",
                  "{\"tools\":[{\"name\":\"get-sum\",\"inputSchema\":{\"type\":\"object\"}}]}");
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        JsonNode request = Json.parse(line);
        String result = results.get(request.path("method").asText());
        if (request.has("id")) {
          System.out.println(
              "{\"jsonrpc\":\"2.0\",\"id\":"
                  + request.get("id")
                  + (result == null
                      ? ",\"error\":{\"code\":-32601,\"message\":\"unknown\"}}"
                      : ",\"result\":" + result + "}"));
        }
      }
    }
  }
}
