package dev.toolhost.app.contract;

import static dev.toolhost.app.contract.Reply.OK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds for a call, whichever way it comes in. */
@ParameterizedClass
@EnumSource(FrontEnd.class)
class ContractTest {
  private static final String MOCK_SERVER = "dev.toolhost.mcp.client.MockServer";
  private static final String WRITE = "{'file_path':'new.txt','content':'x'}";
  private static final String BYPASS = "bypassPermissions";

  @TempDir static Path mockClasses;
  @Parameter FrontEnd frontEnd;
  private Scratch scratch;
  private Path written;
  private final ObjectNode settings = Json.object();

  @BeforeAll
  static void compileTheMockServer() {
    String source = "../mcp-client/src/test/java/" + MOCK_SERVER.replace('.', '/') + ".java";
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-encoding",
                    "UTF-8",
                    "-d",
                    mockClasses.toString(),
                    source))
        .isZero();
  }

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    written = scratch.project().resolve("new.txt");
  }

  private Reply call(String tool, String input) throws Exception {
    return callIn("default", tool, input);
  }

  private Reply callIn(String mode, String tool, String input) throws Exception {
    scratch.userSettings(Json.text(settings));
    return frontEnd.call(scratch, mode, tool, json(input));
  }

  private static JsonNode json(String singleQuoted) throws IOException {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  private void rule(String effect, String rule) {
    settings.withObjectProperty("permissions").withArrayProperty(effect).add(rule);
  }

  private void hook(String event, String script) {
    settings
        .withObjectProperty("hooks")
        .putArray(event)
        .addObject()
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        .put("command", script);
  }

  private void hookAnswers(String event, String fields) throws IOException {
    hook(
        event,
        "echo '"
            + json("{'hookSpecificOutput':{'hookEventName':'" + event + "'," + fields + "}}")
            + "'");
  }

  private void yamlTool(String yaml) throws IOException {
    scratch.write(scratch.toolhostHome() + "/tools/Mine.yaml", "description: A test.\n" + yaml);
  }

  @Test
  void invalidInputNamesEveryBadField() throws Exception {
    callIn(BYPASS, "Write", "{'file_path':'new.txt','contnet':'x'}")
        .is("invalid_input", "content: is required", "contnet");
    assertThat(written).doesNotExist();
  }

  @Test
  void aNearMissIsSuggestedAndNotRun() throws Exception {
    callIn(BYPASS, "Writ", WRITE).is("unknown_tool", "Write");
    assertThat(written).doesNotExist();
  }

  @Test
  void aDisabledToolSaysSo() throws Exception {
    yamlTool("command: [touch, new.txt]\nenabledWhen: {env: NEVER_SET}");
    callIn(BYPASS, "Mine", "{}").is("disabled", "NEVER_SET");
    assertThat(written).doesNotExist();
  }

  @Test
  void anUntrustedProjectsToolWaits() throws Exception {
    scratch.write(".toolhost/tools/Theirs.yaml", "description: A test.\ncommand: [touch, new.txt]");
    callIn(BYPASS, "Theirs", "{}").is("untrusted", "toolhost trust");
    assertThat(written).doesNotExist();
  }

  @Test
  void nothingLiftsADeny() throws Exception {
    rule("deny", "Write(new.txt)");
    rule("allow", "Write");
    hookAnswers("PreToolUse", "'permissionDecision':'allow'");
    callIn(BYPASS, "Write", WRITE).is("denied", "Write(new.txt)", "settings.json");
    assertThat(written).doesNotExist();
  }

  @Test
  void anAskWithNobodyThereFailsUntilARuleAllowsIt() throws Exception {
    call("Write", WRITE).is("needs_approval", "--allow");
    assertThat(written).doesNotExist();
    rule("allow", "Write(new.txt)");
    call("Write", WRITE).is(OK);
    assertThat(written).hasContent("x");
  }

  @Test
  void modesDecide() throws Exception {
    callIn("plan", "Write", WRITE).is("denied", "plan");
    callIn("dontAsk", "Write", WRITE).is("needs_approval");
    assertThat(written).doesNotExist();
    callIn("acceptEdits", "Write", WRITE).is(OK);
    callIn("plan", "Read", "{'file_path':'new.txt'}").is(OK, "\tx");
    String outside = "{'file_path':'../outside.txt','content':'x'}";
    callIn("acceptEdits", "Write", outside).is("needs_approval");
    callIn(BYPASS, "Write", outside).is(OK);
    assertThat(scratch.project().resolveSibling("outside.txt")).hasContent("x");
  }

  @Test
  void aLargeResultSpillsToAFileThatReadOpens() throws Exception {
    Reply reply = callIn(BYPASS, "Bash", "{'command':'seq 100000'}").is(OK, "1\n2\n", "100000");
    assertThat(reply.text()).hasSizeLessThanOrEqualTo(50_000).contains(reply.spill());
    assertThat(Files.readAllLines(Path.of(reply.spill()))).hasSize(100_000);
    call("Read", "{'file_path':'" + reply.spill() + "','offset':54321,'limit':1}").is(OK, "54321");
  }

  @Test
  void aSlowCallTimesOut() throws Exception {
    yamlTool("command: [sleep, 600]\ntimeout: 50ms\npermission: allow");
    call("Mine", "{}").is("timeout", "50 ms");
  }

  @Test
  void aFailureKeepsItsOutput() throws Exception {
    callIn(BYPASS, "Bash", "{'command':'echo begun; exit 9'}").is("failed", "begun", "9");
  }

  @Test
  void anMcpToolIsJudgedAndGetsEveryCharacterAndDigit() throws Exception {
    List<String> java = Scratch.javaCommand(getClass());
    ObjectNode server =
        settings.putObject("mcpServers").putObject("note-box").put("command", java.get(0));
    server
        .putArray("args")
        .add(java.get(1))
        .add("-cp")
        .add(mockClasses.toString())
        .add(MOCK_SERVER);
    String input = "{'text':'雪ü🙂','zip':'00420','big':12345678901234567890123,'exact':1.10}";
    call("mcp__note_box__get_item", input).is("needs_approval");
    rule("allow", "mcp__note-box");
    Reply reply = call("mcp__note_box__get_item", input).is(OK);
    assertThat(reply.structured().path("name").asText()).isEqualTo("get-item");
    assertThat(Json.text(reply.structured().path("arguments"))).isEqualTo(input.replace('\'', '"'));
  }

  @Test
  void aYamlToolAsksAndThenGetsItsValuesUnchanged() throws Exception {
    yamlTool(
        "parameters: {text: string, n: number}\ncommand: [printf, '<%s>', '{{text}}', '{{n}}']");
    String input = "{'text':'雪ü🙂 $(touch new.txt)','n':9007199254740993.10}";
    call("Mine", input).is("needs_approval", "Mine");
    rule("allow", "Mine");
    assertThat(call("Mine", input).is(OK).text())
        .isEqualTo("<雪ü🙂 $(touch new.txt)><9007199254740993.10>");
    assertThat(written).doesNotExist();
  }

  @Test
  void aHookBlocks() throws Exception {
    hook("PreToolUse", "echo not today >&2; exit 2");
    callIn(BYPASS, "Write", WRITE).is("denied", "not today");
    assertThat(written).doesNotExist();
  }

  @Test
  void aHooksRewriteIsWhatIsJudgedAndRun() throws Exception {
    hookAnswers("PreToolUse", "'updatedInput':{'file_path':'other.txt','content':'y'}");
    rule("deny", "Write(other.txt)");
    callIn("acceptEdits", "Write", WRITE).is("denied", "other.txt");
    settings.remove("permissions");
    callIn("acceptEdits", "Write", WRITE).is(OK);
    assertThat(written).doesNotExist();
    assertThat(written.resolveSibling("other.txt")).hasContent("y");
  }

  @Test
  void aPostHookAddsToTheResult() throws Exception {
    scratch.write("a.txt", "marigold");
    hookAnswers("PostToolUse", "'additionalContext':'checked by a hook'");
    call("Read", "{'file_path':'a.txt'}").is(OK, "marigold", "checked by a hook");
  }

  @Test
  void everyCallIsLoggedOnceWithoutTheFilesContent() throws Exception {
    String input = "{'file_path':'new.txt','content':'a private\\nletter'}";
    call("Write", input);
    callIn("acceptEdits", "Write", input);
    call("Nope", "{}");
    String log = scratch.run("log", "--output", "json").out();
    List<String> records = new ArrayList<>();
    for (String line : log.lines().toList()) {
      JsonNode record = Json.parse(line);
      assertThat(record.path("frontEnd").asText()).isEqualTo(frontEnd.nameInLog());
      records.add(
          record.path("tool").asText()
              + " "
              + record.path("verdict").asText("-")
              + " "
              + record.path("outcome").asText());
    }
    assertThat(records)
        .containsExactly("Write ask needs_approval", "Write allow ok", "Nope - unknown_tool");
    assertThat(log).contains("new.txt").doesNotContain("private");
  }
}
