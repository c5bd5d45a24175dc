package dev.toolhost.app.repl;

import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.Width;
import dev.toolhost.tools.todo.Todo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The todo list, in the few rows that stay in view. */
record TodoPanel(List<Todo> todos, Palette palette) {
  List<String> lines(Keyboard.Size size) {
    if (todos.isEmpty()) {
      return List.of();
    }
    List<Todo> shown = new ArrayList<>(todos);
    int room = Math.max(1, size.rows() / 4);
    if (shown.size() > room) {
      List<Todo.Status> urgency =
          List.of(Todo.Status.IN_PROGRESS, Todo.Status.PENDING, Todo.Status.COMPLETED);
      shown.sort(Comparator.comparingInt(todo -> urgency.indexOf(todo.status())));
      shown = shown.subList(0, room);
    }
    long done = todos.stream().filter(todo -> todo.status() == Todo.Status.COMPLETED).count();
    String heading =
        "Todos: "
            + done
            + " of "
            + todos.size()
            + " done"
            + (shown.size() < todos.size() ? " · /todos shows all" : "");
    List<String> lines =
        new ArrayList<>(List.of(palette.bold(Width.cut(heading, size.columns() - 1))));
    for (Todo todo : shown) {
      String priority =
          todo.priority() == null
              ? ""
              : " [" + todo.priority().name().toLowerCase(Locale.ROOT) + "]";
      String text =
          todo.status().mark()
              + " "
              + Width.cut(
                  ControlCharacters.oneLine(todo.content()),
                  size.columns() - 3 - priority.length());
      String styled =
          switch (todo.status()) {
            case PENDING -> text;
            case IN_PROGRESS -> palette.yellow(text);
            case COMPLETED -> palette.dim(text);
          };
      lines.add(
          styled
              + (todo.priority() == Todo.Priority.HIGH
                  ? palette.red(priority)
                  : palette.dim(priority)));
    }
    return lines;
  }
}
