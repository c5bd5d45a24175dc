package dev.toolhost.tools.text;

import static dev.toolhost.api.ErrorKind.DENIED;
import static dev.toolhost.api.ErrorKind.FAILED;
import static dev.toolhost.api.ErrorKind.INVALID_INPUT;
import static dev.toolhost.tools.Workbench.failure;
import static dev.toolhost.tools.Workbench.input;
import static dev.toolhost.tools.Workbench.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Approver;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.SessionOptions;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.runtime.file.SafeFiles;
import dev.toolhost.tools.OnWorkbench;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditingToolTest extends OnWorkbench {
  private Outcome asked(Approver approver, String tool, Object... fields) throws ToolException {
    try (ToolHost host = bench.builder().build();
        Session session = host.openSession()) {
      return session.start(ToolCall.of(tool, input(fields)).withApprover(approver)).await();
    }
  }

  private Outcome run(String name, String tool, Object... fields) throws ToolException {
    try (Session session = bench.host().openSession(new SessionOptions("run", name, true))) {
      return session.call(tool, input(fields));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../outside.txt", "guarded.txt"})
  void aMissQuotesNothingOfAFileThatNeedsApprovalToRead(String name) throws Exception {
    Files.createDirectory(bench.path(".toolhost"));
    bench.put(".toolhost/settings.json", "{\"permissions\": {\"ask\": [\"Read(./guarded.txt)\"]}}");
    bench.put(name, "password=marigold\n");
    List<String> shown = new ArrayList<>();
    Approver refuser =
        request -> {
          shown.add(request.preview());
          return Approver.Answer.NO;
        };
    Outcome outcome =
        asked(refuser, "Edit", "file_path", name, "old_string", "password=?", "new_string", "");
    assertThat(failure(outcome, DENIED)).doesNotContain("marigold");
    assertThat(shown).singleElement().asString().contains("will probably fail", "marigold");
  }

  @Test
  void aMissInAReadableFileAsksNobody() throws Exception {
    bench.put("a", "colour=red\n");
    Outcome outcome =
        asked(
            request -> Approver.Answer.NO,
            "Edit",
            "file_path",
            "a",
            "old_string",
            "colour=?",
            "new_string",
            "");
    assertThat(failure(outcome, FAILED)).contains("colour=red");
  }

  @ParameterizedTest
  @ValueSource(strings = {"existing", "new"})
  void anApprovalDoesNotCoverWhatIsSavedWhileTheQuestionIsOpen(String name) throws Exception {
    bench.put("existing", "old");
    Approver slow =
        request -> {
          try {
            bench.put(name, "by hand");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return Approver.Answer.ONCE;
        };
    assertThat(failure(asked(slow, "Write", "file_path", name, "content", "x"), FAILED))
        .contains("has changed");
    assertThat(bench.bytes(name)).isEqualTo("by hand");
    text(asked(request -> Approver.Answer.ONCE, "Write", "file_path", name, "content", "x"));
  }

  @Test
  void conflictsAreInvalidInputWhateverTheRulesSay() throws Exception {
    failure(asked(Approver.NOBODY, "Edit", "file_path", "a", "old_string", "x"), INVALID_INPUT);
    failure(
        asked(
            Approver.NOBODY,
            "NotebookEdit",
            "notebook_path",
            "a",
            "cell_index",
            0,
            "insert_after",
            0),
        INVALID_INPUT);
  }

  @Test
  void aNamedSessionRemembersWhatItSawBetweenRuns() throws Exception {
    bench.put("a", "one");
    text(run("work", "Read", "file_path", "a"));
    bench.put("a", "two");
    assertThat(failure(run("work", "Write", "file_path", "a", "content", "x"), FAILED))
        .contains("has changed");
    text(run("work", "Read", "file_path", "a"));
    text(run("work", "Write", "file_path", "a", "content", "x"));
    text(run("work", "Write", "file_path", "a", "content", "y"));
    bench.put("a", "three");
    text(run("other", "Write", "file_path", "a", "content", "z"));
  }

  @Test
  void runsWithNoNameKnowNothingOfEachOther() throws Exception {
    text(run("default", "Write", "file_path", "a", "content", "x"));
    bench.put("a", "by hand");
    text(run("default", "Write", "file_path", "a", "content", "y"));
  }

  private Path storage(String name) throws ToolException {
    try (Session session = bench.host().openSession(new SessionOptions("run", name, true))) {
      return session.state().storage().orElseThrow();
    }
  }

  private static void age(Path folder, int days) throws IOException {
    try (Stream<Path> entries = Files.walk(folder)) {
      for (Path entry : entries.toList()) {
        Files.setLastModifiedTime(entry, FileTime.from(Instant.now().minus(Duration.ofDays(days))));
      }
    }
  }

  @Test
  void recordsThatNoRunHasUsedForThirtyDaysAreRemoved() throws Exception {
    bench.put("a", "one");
    for (String name : List.of("old", "planned", "used", "recent")) {
      text(run(name, "Read", "file_path", "a"));
    }
    text(run("planned", "TodoWrite", "todos", List.of()));
    age(storage("old").getParent(), 31);
    age(storage("recent"), 29);
    text(run("used", "Read", "file_path", "a"));
    text(run("new", "Write", "file_path", "a", "content", "two"));

    assertThat(storage("old")).doesNotExist();
    assertThat(storage("planned").toFile().list()).containsExactly("todos.json");
    for (String name : List.of("used", "recent")) {
      assertThat(failure(run(name, "Write", "file_path", "a", "content", "x"), FAILED))
          .contains("has changed");
    }
  }

  @Test
  void opensARecordOfVersion1() throws Exception {
    Path folder = Files.createDirectories(storage("work").resolve("seen"));
    // The two halves of this name and of this number are the check values of CRC-32 and CRC-32C.
    Files.writeString(
        folder.resolve("cbf43926e3069283.json"),
        "{\"version\":1,\"path\":\"123456789\",\"fingerprint\":-3750309750512381309}");
    assertThat(new SeenRecords(storage("work"), new SafeFiles(folder)).get(Path.of("123456789")))
        .isEqualTo(Fingerprint.of("123456789".getBytes(UTF_8)));
  }
}
