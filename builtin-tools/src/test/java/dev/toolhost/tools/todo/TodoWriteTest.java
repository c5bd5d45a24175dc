package dev.toolhost.tools.todo;

import static dev.toolhost.api.ErrorKind.FAILED;
import static dev.toolhost.api.ErrorKind.INVALID_INPUT;
import static dev.toolhost.tools.Workbench.failure;
import static dev.toolhost.tools.Workbench.input;
import static dev.toolhost.tools.Workbench.structured;
import static dev.toolhost.tools.Workbench.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.SessionOptions;
import dev.toolhost.tools.OnWorkbench;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TodoWriteTest extends OnWorkbench {
  private static ObjectNode todo(String content, String status) {
    return input("content", content, "status", status);
  }

  private Outcome write(ObjectNode... todos) {
    return bench.call("TodoWrite", "todos", List.of(todos));
  }

  private Session named(String name) throws ToolException {
    return bench.host().openSession(new SessionOptions("run", name, true));
  }

  @Test
  void showsEachStatusAndKeepsOptionalFields() {
    ObjectNode busy =
        todo("Test", "in_progress")
            .put("id", "2")
            .put("priority", "high")
            .put("activeForm", "Testing");
    Outcome outcome = write(todo("Plan", "completed"), busy, todo("Ship", "pending"));
    assertThat(text(outcome))
        .isEqualTo("● Plan\n◐ Test [high] (Testing)\n○ Ship\n1 of 3 completed");
    assertThat(structured(outcome).get("todos").get(1)).isEqualTo(busy);
  }

  @Test
  void namesTheUnfinishedTasksThatAreDropped() {
    write(
        todo("A", "completed"),
        todo("B", "pending"),
        todo("C", "in_progress"),
        todo("D", "pending"));
    assertThat(text(write(todo("D", "pending"))))
        .contains("replaced the whole list")
        .endsWith(":\n- B\n- C");
  }

  @Test
  void rewordingIsNoDropButRenumberingHidesNone() {
    write(todo("A", "pending").put("id", "1"), todo("B", "pending").put("id", "2"));
    assertThat(
            text(write(todo("A2", "pending").put("id", "1"), todo("B", "pending").put("id", "2"))))
        .doesNotContain("dropped");
    assertThat(text(write(todo("B", "pending").put("id", "1")))).endsWith(":\n- A2");
  }

  @Test
  void acceptsAListSentAsAString() {
    assertThat(text(bench.call("TodoWrite", "todos", "[" + todo("A", "pending") + "]")))
        .startsWith("○ A");
  }

  @Test
  void badInputLeavesTheListAlone() throws Exception {
    write(todo("A", "pending"));
    assertThat(
            failure(
                write(todo(" ", "pending").put("id", "1"), todo("B", "pending").put("id", "1")),
                INVALID_INPUT))
        .contains("todos[0].content", "todos[1].id");
    assertThat(failure(write(todo("B", "done")), INVALID_INPUT)).contains("in_progress");
    assertThat(TodoList.of(bench.session().state()).items())
        .extracting(Todo::content)
        .containsExactly("A");
  }

  @Test
  void onlySessionsOfOneNameShareAList() throws Exception {
    try (Session writer = named("one");
        Session reader = named("one");
        Session other = named("two")) {
      assertThat(TodoList.of(reader.state()).items()).isEmpty();
      text(
          writer.call(
              "TodoWrite",
              input("todos", List.of(todo("雪", "in_progress").put("priority", "low")))));
      assertThat(TodoList.of(reader.state()).items())
          .containsExactly(new Todo("雪", Todo.Status.IN_PROGRESS, null, Todo.Priority.LOW, null));
      assertThat(TodoList.of(other.state()).items()).isEmpty();
      assertThat(TodoList.of(bench.session().state()).items()).isEmpty();
    }
  }

  @Test
  void setsADamagedListAsideAndNeverOverwritesALaterFormat() throws Exception {
    try (Session session = named("one")) {
      Path file =
          Files.createDirectories(session.state().storage().orElseThrow()).resolve("todos.json");
      Files.writeString(file, "{\"vers");
      assertThatThrownBy(() -> TodoList.of(session.state()).items())
          .hasMessageContaining("damaged");
      text(session.call("TodoWrite", input("todos", List.of())));
      assertThat(file.resolveSibling("todos.damaged.json")).hasContent("{\"vers");

      Files.writeString(file, "{\"version\":2}");
      assertThat(failure(session.call("TodoWrite", input("todos", List.of())), FAILED))
          .contains("later toolhost");
      assertThat(file).hasContent("{\"version\":2}");
    }
  }

  @Test
  void aNumberServesAsAnId() {
    assertThat(
            structured(write(todo("Plan", "pending").put("id", 7))).at("/todos/0/id").textValue())
        .isEqualTo("7");
  }

  @Test
  void opensAListOfVersion1() throws Exception {
    try (Session session = named("one")) {
      Files.writeString(
          Files.createDirectories(session.state().storage().orElseThrow()).resolve("todos.json"),
          """
          {"version":1,"todos":[{"content":"雪","status":"completed"},
          {"id":"2","content":"Test","status":"in_progress","priority":"high","activeForm":"Testing"}]}""");
      assertThat(TodoList.of(session.state()).items())
          .containsExactly(
              new Todo("雪", Todo.Status.COMPLETED, null, null, null),
              new Todo("Test", Todo.Status.IN_PROGRESS, "2", Todo.Priority.HIGH, "Testing"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\0\0\0{ÿÿÿÿ", "\0{\0\0", "{\"todos\":\"Plan\"}", "{\"todos\":[1]}"})
  void anyDamagedListIsSetAside(String bytes) throws Exception {
    try (Session session = named("one")) {
      Path folder = Files.createDirectories(session.state().storage().orElseThrow());
      Files.writeString(folder.resolve("todos.json"), bytes, StandardCharsets.ISO_8859_1);
      text(session.call("TodoWrite", input("todos", List.of())));
      assertThat(folder.resolve("todos.damaged.json"))
          .hasBinaryContent(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }
  }
}
