package dev.toolhost.tools.todo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RecordSchema;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Replaces the session's task list. */
public final class TodoWrite implements Tool<TodoWrite.Input, ToolResult> {
  /** The whole new list. */
  public record Input(List<Todo> todos) {}

  @Override
  public String name() {
    return "TodoWrite";
  }

  @Override
  public String description() {
    return "Tracks work of several steps in this session's task list. Each call replaces the whole"
        + " list, so send every task that should stay.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  /** An id may be a number, as models and YAML often have it. It is kept as text. */
  @Override
  public JsonNode parameters() {
    ObjectNode schema = RecordSchema.of(Input.class);
    ((ObjectNode) schema.at("/properties/todos/items/properties/id"))
        .putArray("type")
        .add("string")
        .add("integer");
    return schema;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.IDEMPOTENT);
  }

  @Override
  public Permission checkPermissions(Input input) {
    return Permission.ALLOW;
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of();
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    List<Todo> todos = input.todos();
    validate(todos);
    List<Todo> dropped =
        dropped(TodoList.of(context.session()).replace(todos, context.files()), todos);

    StringBuilder text = new StringBuilder(TodoList.render(todos));
    ObjectNode structured = Json.object().set("todos", TodoList.toJson(todos));
    if (!dropped.isEmpty()) {
      structured.set("dropped", TodoList.toJson(dropped));
      text.append("\nThis replaced the whole list, and dropped these unfinished tasks:");
      for (Todo todo : dropped) {
        text.append("\n- ").append(todo.content());
      }
    }
    return ToolResult.ofText(text.toString()).withStructured(structured);
  }

  private static void validate(List<Todo> todos) throws ToolException {
    Set<String> ids = new HashSet<>();
    List<String> problems = new ArrayList<>();
    for (int i = 0; i < todos.size(); i++) {
      Todo todo = todos.get(i);
      if (todo.content().isBlank()) {
        problems.add("todos[" + i + "].content is blank. Say what the task is.");
      }
      if (todo.id() != null && !ids.add(todo.id())) {
        problems.add("todos[" + i + "].id repeats \"" + todo.id() + "\". Give each task its own.");
      }
    }
    if (!problems.isEmpty()) {
      throw ToolException.invalidInput(String.join("\n", problems));
    }
  }

  /** The unfinished tasks that are gone. One with the same id and new words is still there. */
  private static List<Todo> dropped(List<Todo> before, List<Todo> after) {
    Set<String> known = new HashSet<>();
    for (Todo todo : before) {
      known.add(todo.content());
    }
    Set<String> reworded = new HashSet<>();
    Set<String> contents = new HashSet<>();
    for (Todo todo : after) {
      contents.add(todo.content());
      if (todo.id() != null && !known.contains(todo.content())) {
        reworded.add(todo.id());
      }
    }
    List<Todo> dropped = new ArrayList<>();
    for (Todo todo : before) {
      boolean kept = reworded.contains(todo.id()) || contents.contains(todo.content());
      if (!kept && todo.status() != Todo.Status.COMPLETED) {
        dropped.add(todo);
      }
    }
    return dropped;
  }
}
