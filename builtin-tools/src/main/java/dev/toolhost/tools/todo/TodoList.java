package dev.toolhost.tools.todo;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.SessionState;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One session's tasks: in a file where the session is kept, and otherwise in memory. */
public final class TodoList {
  private static final int VERSION = 1;

  private final @Nullable Path file;
  private final AtomicReference<List<Todo>> unsaved = new AtomicReference<>(List.of());

  private TodoList(Optional<Path> storage) {
    this.file = storage.isPresent() ? storage.get().resolve("todos.json") : null;
  }

  public static TodoList of(SessionState session) {
    return session.value(TodoList.class, () -> new TodoList(session.storage()));
  }

  /** The tasks now, including what other processes wrote to a named session. */
  public List<Todo> items() throws ToolException {
    if (file == null) {
      return Objects.requireNonNull(unsaved.get());
    }
    try {
      return load(file)
          .orElseThrow(
              () ->
                  new ToolException(
                      "The saved todo list " + file + " is damaged. TodoWrite starts a new one."));
    } catch (IOException e) {
      throw ToolException.cannot("read " + file, e);
    }
  }

  /** A line for each task, then a count. */
  public static String render(List<Todo> todos) {
    if (todos.isEmpty()) {
      return "No todos.";
    }
    StringBuilder text = new StringBuilder();
    int completed = 0;
    for (Todo todo : todos) {
      text.append(todo.render()).append('\n');
      completed += todo.status() == Todo.Status.COMPLETED ? 1 : 0;
    }
    return text + (completed + " of " + todos.size() + " completed");
  }

  public static ArrayNode toJson(List<Todo> todos) {
    ArrayNode json = Json.array();
    for (Todo todo : todos) {
      json.add(todo.toJson());
    }
    return json;
  }

  /** Gives the list that was replaced. A damaged file is set aside, and counts as empty. */
  List<Todo> replace(List<Todo> todos, FileStore files) throws ToolException, InterruptedException {
    Path saved = file;
    if (saved == null) {
      return unsaved.getAndSet(List.copyOf(todos));
    }
    byte[] content = Json.bytes(Json.object().put("version", VERSION).set("todos", toJson(todos)));
    try {
      return files.locked(
          saved,
          () -> {
            Optional<List<Todo>> previous = load(saved);
            if (previous.isEmpty()) {
              files.savePrivate(
                  saved.resolveSibling("todos.damaged.json"), Files.readAllBytes(saved));
            }
            files.savePrivate(saved, content);
            return previous.orElse(List.of());
          });
    } catch (IOException e) {
      throw ToolException.cannot("save the todo list in " + saved, e);
    }
  }

  /** Empty if the file is damaged. */
  private static Optional<List<Todo>> load(Path file) throws IOException, ToolException {
    try {
      JsonNode saved = Json.parse(Bom.strip(Files.readString(file)));
      if (saved.path("version").asInt() > VERSION) {
        throw new ToolException(
            file + " was saved by a later toolhost. Upgrade, or use another --session.");
      }
      if (!saved.path("todos").isArray()) {
        return Optional.empty();
      }
      List<Todo> todos = new ArrayList<>();
      for (JsonNode todo : saved.path("todos")) {
        todos.add(Todo.fromJson(todo));
      }
      return Optional.of(List.copyOf(todos));
    } catch (NoSuchFileException neverWritten) {
      return Optional.of(List.of());
    } catch (JsonProcessingException
        | CharacterCodingException
        | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }
}
