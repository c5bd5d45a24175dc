package dev.toolhost.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.call.Approver;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.ToolCall;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolHostTest {
  private static final ToolCall CALL = ToolCall.of("Scripted", Json.object());

  @TempDir Path temp;
  private Path project;
  private final List<ToolHost> hosts = new ArrayList<>();
  private final AtomicInteger runs = new AtomicInteger();

  @BeforeEach
  void makeProject() throws IOException {
    project = Files.createDirectories(temp.toRealPath().resolve("project"));
  }

  @AfterEach
  void closeHosts() {
    hosts.forEach(ToolHost::close);
  }

  private Session open(Permission permission, ScriptedTool.Body body) throws ToolException {
    ToolHost host =
        ToolHost.builder()
            .project(project)
            .environment(Map.of("HOME", temp.toString(), "TMPDIR", temp.toString()))
            .tool(new ScriptedTool(permission, body))
            .build();
    hosts.add(host);
    return host.openSession();
  }

  private Session counting(Permission permission) throws ToolException {
    return open(permission, (input, context) -> "run " + runs.incrementAndGet());
  }

  private static Outcome answered(Session session, Approver.Answer answer) {
    return session.start(CALL.withApprover(request -> answer)).await();
  }

  private void writeUserSettings(String json) throws IOException {
    Files.writeString(
        Files.createDirectories(temp.resolve(".toolhost")).resolve("settings.json"), json);
  }

  @Test
  void reportsEveryBadFieldAtOnce() throws Exception {
    Outcome outcome =
        counting(Permission.ALLOW)
            .call("Scripted", Json.parse("{\"count\": 0, \"tags\": [1], \"paht\": \"a\"}"));
    assertThat(outcome.error().kind()).isEqualTo(ErrorKind.INVALID_INPUT);
    assertThat(outcome.text())
        .contains(
            "count: must have a minimum value of 1",
            "tags[0]: ",
            "paht: is not a parameter. Did you mean path?");
    assertThat(runs).hasValue(0);
  }

  @Test
  void decodesJsonSentAsAStringAndDropsOptionalNulls() throws Exception {
    Outcome outcome =
        open(Permission.ALLOW, (input, context) -> input)
            .call(
                "Scripted",
                Json.parse("{\"count\": \"7\", \"tags\": \"[\\\"1\\\"]\", \"path\": null}"));
    assertThat(outcome.text()).isEqualTo("{\"count\":7,\"tags\":[\"1\"]}");
  }

  @Test
  void aNumberTooLargeForItsFieldIsInvalidInput() throws Exception {
    Outcome outcome =
        counting(Permission.ALLOW).call("Scripted", Json.parse("{\"count\": 99999999999}"));
    assertThat(outcome.error().kind()).isEqualTo(ErrorKind.INVALID_INPUT);
    assertThat(outcome.text()).contains("count: ");
  }

  @Test
  void suggestsANearMissWithoutRunningIt() throws Exception {
    Outcome outcome = counting(Permission.ALLOW).call("scritped", Json.object());
    assertThat(outcome.error().kind()).isEqualTo(ErrorKind.UNKNOWN_TOOL);
    assertThat(outcome.text()).contains("Did you mean Scripted?");
    assertThat(runs).hasValue(0);
  }

  @Test
  void anAskWithNobodyThereNamesTheRule() throws Exception {
    Outcome outcome = counting(Permission.ASK).call("Scripted", Json.object());
    assertThat(outcome.error().kind()).isEqualTo(ErrorKind.NEEDS_APPROVAL);
    assertThat(outcome.text()).contains("--allow 'Scripted'");
    assertThat(runs).hasValue(0);
  }

  @Test
  void eachAnswerLastsAsLongAsItSays() throws Exception {
    Session session = counting(Permission.ASK);
    assertThat(answered(session, Approver.Answer.NO).error().kind()).isEqualTo(ErrorKind.DENIED);
    assertThat(answered(session, Approver.Answer.ONCE).ok()).isTrue();
    assertThat(session.start(CALL).await().ok()).isFalse();
    assertThat(answered(session, Approver.Answer.SESSION).ok()).isTrue();
    assertThat(session.start(CALL).await().ok()).isTrue();

    Session other = hosts.get(0).openSession();
    assertThat(other.start(CALL).await().ok()).isFalse();
    assertThat(answered(other, Approver.Answer.ALWAYS).ok()).isTrue();
    assertThat(counting(Permission.ASK).start(CALL).await().ok()).isTrue();
  }

  @Test
  void aDenyRuleAddedWhileThePromptIsOpenWins() throws Exception {
    Approver slow =
        request -> {
          try {
            writeUserSettings("{\"permissions\": {\"deny\": [\"Scripted\"]}}");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return Approver.Answer.ONCE;
        };
    assertThat(counting(Permission.ASK).start(CALL.withApprover(slow)).await().error().kind())
        .isEqualTo(ErrorKind.DENIED);
    assertThat(runs).hasValue(0);
  }

  @Test
  void anApprovalDoesNotFollowALinkMadeWhileThePromptIsOpen() throws Exception {
    Approver relinks =
        request -> {
          try {
            Files.createSymbolicLink(project.resolve("a.txt"), temp.resolve("outside.txt"));
          } catch (IOException e) {
            throw ToolException.cannot("link", e);
          }
          return Approver.Answer.ONCE;
        };
    ToolCall write = ToolCall.of("Scripted", Json.object().put("path", "a.txt"));
    Outcome outcome = counting(Permission.ASK).start(write.withApprover(relinks)).await();
    assertThat(outcome.error().kind()).isEqualTo(ErrorKind.DENIED);
    assertThat(outcome.text()).contains("A link changed");
    assertThat(runs).hasValue(0);
  }

  @Test
  void aPathTooLongToOpenIsInvalidInput() throws Exception {
    Outcome outcome =
        counting(Permission.ALLOW)
            .call("Scripted", Json.object().put("path", "a/".repeat(500_000)));
    assertThat(outcome.error().kind()).isEqualTo(ErrorKind.INVALID_INPUT);
    assertThat(outcome.text()).contains("4096 characters");
  }

  @Test
  void callsFailWhileChangedSettingsDoNotParse() throws Exception {
    Session session = counting(Permission.ALLOW);
    writeUserSettings("{\"permissions\": ");
    assertThat(session.start(CALL).await().error().kind()).isEqualTo(ErrorKind.SETTINGS);
    writeUserSettings("{}");
    assertThat(session.start(CALL).await().ok()).isTrue();
  }

  @Test
  void anUnexpectedThrowIsAnInternalErrorAndTheHostLivesOn() throws Exception {
    Session session =
        open(
            Permission.ALLOW,
            (input, context) -> {
              if (runs.incrementAndGet() == 1) {
                throw new NoClassDefFoundError("Gone");
              }
              return "fine";
            });
    assertThat(session.start(CALL).await().error().kind()).isEqualTo(ErrorKind.INTERNAL);
    assertThat(session.start(CALL).await().text()).isEqualTo("fine");
  }

  @Test
  void aTimeoutKeepsWhatWasStreamed() throws Exception {
    Session session =
        open(
            Permission.ALLOW,
            (input, context) -> {
              context.output().append("begun");
              if (input.count() == null) {
                new CountDownLatch(1).await();
              }
              return "";
            });
    session.call("Scripted", Json.object().put("count", 1));
    Outcome outcome = session.start(CALL.withTimeout(Duration.ofSeconds(1))).await();
    assertThat(outcome.exitCode()).isEqualTo(124);
    assertThat(outcome.result().text()).isEqualTo("begun");
  }

  @Test
  void aToolThatIgnoresACancelStillGetsOneOutcome() throws Exception {
    Semaphore started = new Semaphore(0);
    Semaphore told = new Semaphore(0);
    Semaphore release = new Semaphore(0);
    RunningCall running =
        open(
                Permission.ALLOW,
                (input, context) -> {
                  context.onCancel(told::release);
                  started.release();
                  release.acquireUninterruptibly();
                  return "late";
                })
            .start(CALL);
    started.acquire();
    running.cancel();
    told.acquire();
    assertThat(running.await().error().kind()).isEqualTo(ErrorKind.CANCELLED);
    assertThat(running.await().text()).contains("may still be running");
    release.release();
  }

  @Test
  void writesToOneFileTakeTurnsWhateverItIsCalled() throws Exception {
    Files.createSymbolicLink(project.resolve("alias"), Path.of("count"));
    int[] unguarded = {0};
    Session session =
        open(
            Permission.ALLOW,
            (input, context) -> {
              int seen = unguarded[0];
              Thread.sleep(1);
              unguarded[0] = seen + 1;
              return "";
            });
    List<RunningCall> calls = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      calls.add(
          session.start(
              ToolCall.of("Scripted", Json.object().put("path", i % 2 == 0 ? "count" : "alias"))));
    }
    assertThat(calls).allMatch(call -> call.await().ok());
    assertThat(unguarded[0]).isEqualTo(40);
  }

  @Test
  void largeResultsAndErrorsSpillUnlessTheCallerSaysNot() throws Exception {
    String large = "x".repeat(80_000);
    Session session =
        open(
            Permission.ALLOW,
            (input, context) -> {
              if (input.count() != null) {
                throw new ToolException(large);
              }
              return large;
            });
    for (Outcome outcome :
        List.of(
            session.start(CALL).await(), session.call("Scripted", Json.object().put("count", 1)))) {
      assertThat(outcome.text().length()).isLessThanOrEqualTo(50_000);
      assertThat(outcome.result().spill().path()).hasContent(large);
    }
    assertThat(session.start(CALL.withSpill(false)).await().text()).isEqualTo(large);
  }

  @Test
  void aNewHostSweepsOldSpillFiles() throws Exception {
    Session session = open(Permission.ALLOW, (input, context) -> "x".repeat(80_000));
    Path old = session.start(CALL).await().result().spill().path();
    Path recent = session.start(CALL).await().result().spill().path();
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    counting(Permission.ALLOW);
    assertThat(old).doesNotExist();
    assertThat(recent).exists();
  }

  @Test
  void aPathThatClimbsOutOfALinkMeansWhatTheSystemMeans() throws Exception {
    Files.createSymbolicLink(
        project.resolve("link"), Files.createDirectories(project.resolve("a/b")));
    Session session =
        open(Permission.ALLOW, (input, context) -> context.resolve(input.path()).toString());
    assertThat(session.call("Scripted", Json.object().put("path", "link/../x")).text())
        .isEqualTo(project.resolve("a/x").toString());
    assertThat(session.call("Scripted", Json.object().put("path", "a/../link/x")).text())
        .isEqualTo(project.resolve("link/x").toString());
    assertThat(session.call("Scripted", Json.object().put("path", "a\0b")).error().kind())
        .isEqualTo(ErrorKind.INVALID_INPUT);
  }

  @Test
  void byDefaultAToolAsksAndADisabledOneIsNotListed() throws Exception {
    record Bare(String name, boolean isEnabled) implements Tool<JsonNode, String> {
      @Override
      public String description() {
        return "Keeps every default.";
      }

      @Override
      public Class<JsonNode> inputType() {
        return JsonNode.class;
      }

      @Override
      public String execute(JsonNode input, ToolContext context) {
        return "ran";
      }
    }
    try (ToolHost host =
        ToolHost.builder()
            .project(project)
            .home(temp.resolve("home"))
            .tool(new Bare("On", true))
            .tool(new Bare("Off", false))
            .build()) {
      assertThat(host.tools().items()).extracting(Tool::name).containsExactly("On");
      assertThat(host.openSession().call("On", Json.object()).error().kind())
          .isEqualTo(ErrorKind.NEEDS_APPROVAL);
      assertThat(host.openSession().call("Off", Json.object()).error().kind())
          .isEqualTo(ErrorKind.DISABLED);
    }
  }

  @Test
  void noPartOfAnErrorHoldsASecret() throws Exception {
    writeUserSettings("{\"env\": {\"API_TOKEN\": \"dummy-4417\"}}");
    ObjectNode resource =
        (ObjectNode)
            Json.parse("{\"type\": \"resource\", \"resource\": {\"text\": \"dummy-4417\"}}");
    ToolResult failed =
        ToolResult.ofContent(List.of(new Content(resource)))
            .withStructured(Json.parse("{\"sent\": [\"key dummy-4417\", 1]}"))
            .asError();
    Outcome outcome = open(Permission.ALLOW, (input, context) -> failed).start(CALL).await();
    assertThat(outcome.text()).isEqualTo("[redacted]");
    assertThat(outcome.result().structured()).hasToString("{\"sent\":[\"key [redacted]\",1]}");
  }

  @Test
  void decodesJsonThatStartsWithAByteOrderMark() throws Exception {
    Outcome outcome =
        open(Permission.ALLOW, (input, context) -> input)
            .call("Scripted", Json.object().put("tags", "\uFEFF[\"a\"]\r\n"));
    assertThat(outcome.text()).isEqualTo("{\"tags\":[\"a\"]}");
  }
}
