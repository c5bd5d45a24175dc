package dev.toolhost.runtime.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.permission.HookDecision;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.process.Processes;
import dev.toolhost.runtime.process.RandomJson;
import dev.toolhost.runtime.settings.Documents;
import dev.toolhost.runtime.settings.PermissionMode;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Scratch;
import dev.toolhost.runtime.settings.Section;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HooksTest {
  private final Processes processes = new Processes();
  private final List<String> notices = new CopyOnWriteArrayList<>();
  private final HookSession session = new HookSession("s1", processes, notices::add);
  private final ObjectNode configured = Json.object();
  private Scratch scratch;
  private Subject write;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
    scratch.environment.put("PATH", System.getenv("PATH"));
    write =
        subject(
            "Write",
            null,
            "{'file_path':'sub/../a.txt','content':'a.txt'}",
            Access.write(scratch.project.resolve("a.txt")));
  }

  @AfterEach
  void endProcesses() {
    processes.close();
  }

  private static Subject subject(String tool, McpOrigin origin, String input, Access access)
      throws IOException {
    return new Subject(
        tool, origin, Scratch.object(input), List.of(access), Permission.ASK, "", null, false);
  }

  private Subject bash(String script) throws IOException {
    return subject(
        "Bash", null, "{'command':'" + script + "'}", Access.shell(script, scratch.project));
  }

  private ObjectNode hook(String event, String matcher, String command) {
    return configured
        .withObjectProperty("hooks")
        .withArrayProperty(event)
        .addObject()
        .put("matcher", matcher)
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        .put("command", command);
  }

  private static String print(String json) {
    return "echo '" + json.replace('\'', '"') + "'";
  }

  private static String specific(String fields) {
    return print("{'hookSpecificOutput':{" + fields + "}}");
  }

  private Hooks load() throws Exception {
    scratch.write("~/.toolhost/settings.json", Json.text(configured));
    Settings settings = scratch.load();
    return new Hooks(settings, new Policy(settings, scratch.home.resolve("spill")));
  }

  private CallHooks call() throws Exception {
    return session.call(
        load(),
        PermissionMode.PLAN,
        scratch.project,
        path -> scratch.project.resolve(path).normalize());
  }

  private JsonNode saved(String name) throws ToolException {
    return Documents.read(scratch.project.resolve(name));
  }

  private long awaitPid() throws Exception {
    Path file = scratch.project.resolve("pid");
    while (!Files.exists(file) || Files.size(file) == 0) {
      Thread.sleep(5);
    }
    return Long.parseLong(Files.readString(file).strip());
  }

  /** An orphan that nobody has reaped has no command. */
  private static boolean isRunning(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }

  @Test
  void withNoHooksNothingChanges() throws Exception {
    ToolResult result = ToolResult.ofText("x");
    assertThat(call().before(write)).isEqualTo(Ruling.NONE);
    assertThat(call().after(write, result, Duration.ZERO)).isSameAs(result);
  }

  @Test
  void scriptsGetClaudeCodesInputWithAbsolutePaths() throws Exception {
    hook(
        "PreToolUse", "", "read -r line && printf %s \"$line\" > \"$CLAUDE_PROJECT_DIR/pre.json\"");
    hook("PostToolUse", "*", "cat > post.json");
    CallHooks call = call();
    assertThat(call.before(write).decision()).isNull();
    call.after(write, ToolResult.ofText("done 雪"), Duration.ofMillis(7));
    ObjectNode pre = (ObjectNode) saved("pre.json");
    assertThat(pre.remove("tool_use_id")).isEqualTo(saved("post.json").path("tool_use_id"));
    assertThat(pre)
        .isEqualTo(
            Scratch.object(
                ("{'session_id':'s1','transcript_path':'/dev/null','cwd':'ROOT','permission_mode':'plan','hook_event_name':'PreToolUse',"
                        + "'tool_name':'Write','tool_input':{'file_path':'ROOT/a.txt','content':'a.txt'}}")
                    .replace("ROOT", scratch.project.toString())));
    assertThat(saved("post.json").toString())
        .contains("\"duration_ms\":7", "done 雪", "\"filePath\":\"" + scratch.project + "/a.txt");
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      echo '{"hookSpecificOutput":{"permissionDecision":"allow"}}'                       | ALLOW | allowed it
      echo '{"hookSpecificOutput":{"permissionDecision":"defer"}}'                       | ASK   | approved
      echo '{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"why"}}'; exit 1 | DENY | blocked it: why
      echo '{"hookSpecificOutput":{"permissionDecision":"allow"}}'; echo why >&2; exit 2 | DENY  | blocked it: why
      echo '{"hookSpecificOutput":{"permissionDecision":"Deny"}}'                        | DENY  | not allow, ask or deny
      echo '{"decision":"block","reason":"why"}'                                         | DENY  | why
      echo '{"continue":false,"stopReason":"why"}'                                       | DENY  | why
      printf '\\357\\273\\277{"decision":"block","reason":"why"}\\r\\n'                    | DENY  | why
      ./missing.sh                                                                       | DENY  | could not start
      kill -9 $$                                                                         | DENY  | killed by signal 9
      yes                                                                                | DENY  | more than 16 MiB
      """)
  void aReplyBecomesADecision(String command, Permission permission, String reason)
      throws Exception {
    hook("PreToolUse", "Write", command);
    HookDecision decision = call().before(write).decision();
    assertThat(decision.permission()).isEqualTo(permission);
    assertThat(decision.reason()).contains(reason, "settings.json");
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"echo oops >&2; exit 1", "echo '{broken'"})
  void otherFailuresAreReportedAndBlockOnlyOnRequest(String command) throws Exception {
    ObjectNode hook = hook("PreToolUse", "", command);
    assertThat(call().before(write).decision()).isNull();
    assertThat(notices).hasSize(1);
    hook.put("onFailure", "block");
    assertThat(call().before(write).decision().permission()).isEqualTo(Permission.DENY);
  }

  @Test
  void aHookThatTimesOutBlocksEvenIfItNeverReadsALargeInput() throws Exception {
    hook("PreToolUse", "", "sleep 600").put("timeout", 0.1);
    ((ObjectNode) write.input()).put("content", "x".repeat(1_000_000));
    assertThat(call().before(write).decision().reason()).contains("timed out after 0.1 s");
  }

  @Test
  void argsRunWithoutAShellAndAMissingProgramBlocks() throws Exception {
    hook("PreToolUse", "", "touch").putArray("args").add("${CLAUDE_PROJECT_DIR}/a; $b");
    hook("PreToolUse", "", "no-such-program").putArray("args");
    assertThat(call().before(write).decision().reason()).contains("could not start");
    assertThat(scratch.project.resolve("a; $b")).exists();
  }

  @Test
  void hooksRunSideBySideOnceEachAndTheStrictestWins() throws Exception {
    String first =
        "echo x >> one; until [ -e two ]; do sleep 0.01; done; "
            + specific("'permissionDecision':'allow'");
    hook("PreToolUse", "", first);
    hook("PreToolUse", "Write", first);
    hook(
        "PreToolUse",
        "",
        "until [ -e one ]; do sleep 0.01; done; touch two; "
            + specific("'permissionDecision':'ask'"));
    assertThat(call().before(write).decision().permission()).isEqualTo(Permission.ASK);
    assertThat(scratch.project.resolve("one")).hasContent("x");
  }

  @Test
  void anAllowDoesNotCarryOverToAnotherHooksRewrite() throws Exception {
    hook("PreToolUse", "", specific("'permissionDecision':'allow'"));
    hook("PreToolUse", "", specific("'updatedInput':{'file_path':'b'}"));
    assertThat(call().before(write))
        .isEqualTo(new Ruling(null, Scratch.object("{'file_path':'b'}"), List.of()));
  }

  @ParameterizedTest
  @CsvSource({
    "mcp__note_box__get_item,true",
    "Edit|mcp__note-box__get-item,true",
    "'Edit, mcp__note-box__get_item',true",
    "mcp__note-box__.*,true",
    "^mcp__note_box__get-.*,true",
    "mcp__note_box,false",
    "get_item,false",
    "mcp__note_box2__.*,false"
  })
  void matchersAcceptEitherSpelling(String matcher, boolean matches) {
    assertThat(
            new NameMatcher(matcher)
                .matches("mcp__shortened_1a2b", new McpOrigin("note-box", "get-item")))
        .isEqualTo(matches);
  }

  @Test
  void aConditionFiresAsADenyRuleWould() throws Exception {
    ObjectNode hook = hook("PreToolUse", "Write", "exit 2").put("if", "Edit(*.java)");
    assertThat(call().before(write).decision()).isNull();
    hook.put("if", "Edit(*.txt)");
    assertThat(call().before(write).decision().permission()).isEqualTo(Permission.DENY);
  }

  @ParameterizedTest
  @CsvSource({
    "git push origin,true",
    "make && git push origin,true",
    "A=b git push origin,true",
    "echo $(git push origin),true",
    "git status,false",
    "echo git push origin,false"
  })
  void aBashConditionLooksAtEachCommand(String script, boolean fires) throws Exception {
    hook("PreToolUse", "Bash", "exit 2").put("if", "Bash(git push *)");
    assertThat(call().before(bash(script)).decision() != null).isEqualTo(fires);
  }

  @Test
  void aHookWithAnUnreadableConditionCanDenyButNotAllow() throws Exception {
    String unclosed = "Edit(docs/**";
    hook("PreToolUse", "", specific("'permissionDecision':'allow'")).put("if", unclosed);
    hook("PreToolUse", "", print("{'decision':'approve'}")).put("if", unclosed);
    hook("PermissionRequest", "", specific("'decision':{'behavior':'allow'}")).put("if", unclosed);
    assertThat(call().before(write).decision()).isNull();
    assertThat(call().permissionRequest(write).decision()).isNull();
    hook("PreToolUse", "", "exit 2").put("if", unclosed);
    assertThat(call().before(write).decision().permission()).isEqualTo(Permission.DENY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"Bash(\"", "\"*Bash\"", "[\"Bash\"]"})
  void aGuardWithAnUnreadableMatcherSeesEveryCallAndCannotAllow(String matcher) throws Exception {
    hook("PreToolUse", "", specific("'permissionDecision':'allow'"));
    hook("PreToolUse", "", "! grep -q 'rm -r' || exit 2");
    hook("PostToolUse", "", "touch formatted");
    for (JsonNode groups : configured.path("hooks")) {
      for (JsonNode group : groups) {
        ((ObjectNode) group).set("matcher", Json.parse(matcher));
      }
    }
    assertThat(load().warnings()).hasSize(3).allMatch(warning -> warning.contains("every tool"));
    assertThat(call().before(bash("rm -r a")).decision().permission()).isEqualTo(Permission.DENY);
    assertThat(call().before(write)).isEqualTo(Ruling.NONE);
    call().after(write, ToolResult.ofText("done"), Duration.ZERO);
    assertThat(scratch.project.resolve("formatted")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'permissionDecision':'allow'"})
  void aRewriteThatMayBeMeantForAnotherCallAsksInstead(String decision) throws Exception {
    hook("PreToolUse", "", specific("'updatedInput':{'file_path':'b'}" + decision))
        .put("if", "Edit(");
    Ruling ruling = call().before(write);
    assertThat(ruling.updatedInput()).isNull();
    assertThat(ruling.decision().permission()).isEqualTo(Permission.ASK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PostToolUse", "PostToolUseFailure"})
  void aFailedStrictHookWithholdsTheResult(String event) throws Exception {
    hook(event, "", "exit 1").put("onFailure", "block");
    ToolResult dirty = ToolResult.ofText("dirty");
    ToolResult result =
        call().after(write, event.endsWith("Failure") ? dirty.asError() : dirty, Duration.ZERO);
    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("status 1", "withheld").doesNotContain("dirty");
  }

  @Test
  void aStructuredFieldThatTheHookLeftAloneIsNotTakenForItsChange() throws Exception {
    ToolResult dirty =
        ToolResult.ofText("dirty").withStructured(Scratch.object("{'stdout':'dirty too'}"));
    ObjectNode response = (ObjectNode) ToolResponse.of(bash("x"), dirty);
    assertThat(ToolResponse.toResult(response, bash("x"), dirty)).isSameAs(dirty);
    assertThat(ToolResponse.toResult(response.put("text", "clean"), bash("x"), dirty))
        .isEqualTo(ToolResult.ofText("clean"));
  }

  @Test
  void addedContextIsCutAtItsLimit() throws Exception {
    hook("PostToolUse", "", specific("'additionalContext':'" + "x".repeat(10_005) + "'"));
    assertThat(call().after(write, ToolResult.ofText("done"), Duration.ZERO).text())
        .endsWith("x [5 more characters were cut]");
  }

  @Test
  void anySettingsLoadAndAnyReplyOfStatusTwoDenies() throws Exception {
    List<String> keys =
        List.of(
            "PreToolUse",
            "hooks",
            "matcher",
            "command",
            "args",
            "if",
            "timeout",
            "type",
            "decision",
            "continue",
            "hookSpecificOutput",
            "permissionDecision",
            "updatedInput",
            "behavior",
            "content",
            "text");
    List<String> texts = List.of("", "(", "Bash", "Bash(a *)", "allow", "deny", "command", "\0");
    Random random = new Random(7);
    Source source = new Source(Scope.USER, null, scratch.project);
    List<Hook> hooks = new ArrayList<>();
    for (int round = 0; round < 2000; round++) {
      ObjectNode value = Json.object();
      ObjectNode group = value.putArray("PreToolUse").addObject();
      group.set("matcher", RandomJson.of(random, keys, texts, 1));
      group
          .putArray("hooks")
          .add(RandomJson.of(random, keys, texts, 2))
          .addObject()
          .put("command", "guard");
      hooks.clear();
      new HookReader(
              new Section(RandomJson.of(random, keys, texts, 5), source), hooks, new ArrayList<>())
          .read();
      new HookReader(new Section(value, source), hooks, new ArrayList<>()).read();
      Hook guard = hooks.get(hooks.size() - 1);
      assertThat(guard.command()).isEqualTo("guard");

      JsonNode said = RandomJson.of(random, keys, texts, 3);
      Reply reply = Reply.exited(guard, 2, Json.text(said), "");
      assertThat(Ruling.beforeCall(reply).decision().permission()).isEqualTo(Permission.DENY);
      assertThat(Ruling.onRequest(reply).sessionRules()).isEmpty();
      assertThat(ToolResponse.toResult(said, write, ToolResult.ofText("dirty")).text())
          .doesNotContain("dirty");
    }
  }

  @Test
  void aPermissionRequestHookAnswersAndItsExitStatusDoesNot() throws Exception {
    hook("PermissionRequest", "", "exit 2");
    assertThat(call().permissionRequest(write).decision()).isNull();
    hook(
        "PermissionRequest",
        "",
        specific(
            "'decision':{'behavior':'allow','updatedPermissions':[{'type':'addRules','behavior':'allow','rules':[{'toolName':'Bash','ruleContent':'ls *'}]}]}"));
    assertThat(call().permissionRequest(write).sessionRules()).containsExactly("Bash(ls *)");
    hook("PermissionRequest", "", specific("'decision':{'behavior':'deny','message':'why'}"));
    Ruling denied = call().permissionRequest(write);
    assertThat(denied.decision().reason()).endsWith("blocked it: why");
    assertThat(denied.sessionRules()).isEmpty();
  }

  @Test
  void remarksFollowTheResultAndMessagesGoToTheUser() throws Exception {
    configured.putObject("env").put("API_TOKEN", "dummy-4417");
    hook(
        "PreToolUse",
        "",
        print(
            "{'systemMessage':'hello dummy-4417','hookSpecificOutput':{'additionalContext':'context'}}"));
    hook("PostToolUse", "", "echo lint $API_TOKEN >&2; exit 2");
    hook("PostToolUse", "", print("{'decision':'block','reason':'style'}"));
    CallHooks call = call();
    call.before(write);
    ToolResult result = call.after(write, ToolResult.ofText("done"), Duration.ZERO);
    assertThat(result.isError()).isFalse();
    assertThat(result.text()).containsSubsequence("done", "context", "lint [redacted]", "style");
    assertThat(notices).containsExactly("hello [redacted]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'clean'",
        "[{'type':'text','text':'clean'}]",
        "{'stdout':'clean','text':'dirty'}",
        "{'text':'clean','stdout':'dirty'}"
      })
  void aReplacedResultKeepsNothingOfTheOriginal(String output) throws Exception {
    hook("PostToolUse", "", specific("'updatedToolOutput':" + output));
    ToolResult dirty = ToolResult.ofText("dirty").withStructured(Scratch.object("{'raw':'dirty'}"));
    assertThat(call().after(bash("x"), dirty, Duration.ZERO)).isEqualTo(ToolResult.ofText("clean"));
  }

  @Test
  void aFailedCallRunsOnlyTheFailureHooks() throws Exception {
    hook("PostToolUse", "", "touch wrong");
    hook("PostToolUseFailure", "", "cat > failure.json");
    call().after(write, ToolResult.ofText("bad").asError(), Duration.ZERO);
    assertThat(saved("failure.json").toString())
        .contains("\"error\":\"bad\",\"is_interrupt\":false");
    call()
        .afterFailure(
            write,
            ToolResult.of(null),
            new ToolException(ErrorKind.CANCELLED, "stop"),
            Duration.ZERO);
    assertThat(saved("failure.json").toString())
        .contains("\"error\":\"stop\",\"is_interrupt\":true");
    assertThat(scratch.project.resolve("wrong")).doesNotExist();
  }

  @Test
  void sessionHooksGiveContextAndVariables() throws Exception {
    hook(
        "SessionStart",
        "startup",
        "echo welcome; echo 'export PATH=\"/extra:$PATH\" GREETING=\"a b\"' >> \"$CLAUDE_ENV_FILE\"");
    hook("SessionStart", "resume", "echo wrong");
    hook("SessionEnd", "", "cat > \"$GREETING.json\"");
    Hooks hooks = load();
    assertThat(session.start(hooks, scratch.project, PermissionMode.DEFAULT))
        .containsExactly("welcome");
    assertThat(session.environment(hooks.settings()))
        .isEqualTo(Map.of("PATH", "/extra:" + System.getenv("PATH"), "GREETING", "a b"));
    session.end(hooks, scratch.project, PermissionMode.DEFAULT);
    assertThat(saved("a b.json").path("hook_event_name").asText()).isEqualTo("SessionEnd");
  }

  @Test
  void whatAHookLeavesRunningHoldsUpNoCallAndEndsWithTheSession() throws Exception {
    hook("PreToolUse", "", "sleep 600 & echo $! > pid; " + specific("'permissionDecision':'ask'"));
    hook("PreToolUse", "", "until [ -e go ]; do sleep 0.01; done; touch late; exit 2")
        .put("async", true);
    assertThat(call().before(write).decision().permission()).isEqualTo(Permission.ASK);
    long pid = awaitPid();
    assertThat(ProcessHandle.of(pid)).isPresent();
    scratch.write("go", "");
    session.end(load(), scratch.project, PermissionMode.DEFAULT);
    assertThat(scratch.project.resolve("late")).exists();
    assertThat(isRunning(pid)).isFalse();
  }

  @Test
  void anAsyncHookThatOutlastsTheWaitEndsBeforeItsSession() throws Exception {
    hook("PreToolUse", "", "echo $$ > pid; sleep 600").put("async", true);
    call().before(write);
    long pid = awaitPid();
    Hooks hooks = load();
    Thread.currentThread().interrupt();
    session.end(hooks, scratch.project, PermissionMode.DEFAULT);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(isRunning(pid)).isFalse();
    assertThat(notices).singleElement().asString().contains("was stopped");
  }

  @Test
  void anInterruptEndsTheHook() throws Exception {
    hook("PreToolUse", "", "echo $$ > pid; sleep 600");
    CallHooks call = call();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    Future<Ruling> ruling = thread.submit(() -> call.before(write));
    long pid = awaitPid();
    thread.shutdownNow();
    assertThatThrownBy(ruling::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(isRunning(pid)).isFalse();
  }

  @Test
  void aBadEntryIsReportedAndDisablesOnlyItself() throws Exception {
    hook("Stop", "", "true");
    hook("PostToolUse", "(", "true");
    hook("PreToolUse", "", "true").put("type", "prompt");
    hook("PreToolUse", "mcp__github", "true");
    hook("PreToolUse", "", "\"$CLAUDE_PROJECT_DIR\"/gone.sh TOKEN=s3cret").put("if", "Bash(");
    Hooks hooks = load();
    assertThat(hooks.warnings()).hasSize(5);
    assertThat(String.join("\n", hooks.warnings()))
        .containsSubsequence(
            "hooks.Stop", "regular expression", "prompt", "mcp__github__.*", "without its \"if\"");
    assertThat(hooks.describe()).hasSize(2).first().extracting(Hooks.Description::problem).isNull();
    assertThat(hooks.describe().get(1).problem()).contains("gone.sh");
    assertThat(hooks.describe().toString()).doesNotContain("s3cret");
    configured.put("hooks", "echo");
    assertThat(load().warnings()).singleElement().asString().contains("must be an object");
  }

  @Test
  void untrustedAndSwitchedOffHooksDoNotRun() throws Exception {
    hook("PreToolUse", "", "exit 2");
    scratch.write(".toolhost/settings.json", Json.text(configured));
    configured.removeAll();
    assertThat(load().describe()).isEmpty();
    scratch.trust();
    assertThat(load().describe()).hasSize(1);
    configured.put("disableAllHooks", true);
    assertThat(load().describe()).isEmpty();
  }
}
