package dev.toolhost.app.command;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.tools.todo.Todo;
import dev.toolhost.tools.todo.TodoList;
import java.util.List;

/** Shows a session's todo list. */
public final class TodosCommand implements Subcommand {
  @Override
  public String name() {
    return "todos";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about("Show the todo list that TodoWrite keeps.")
        .examples("toolhost todos --session release");
  }

  @Override
  public int run(Options options, CommandContext context) throws ToolException {
    List<Todo> todos = TodoList.of(context.session().state()).items();
    context.printer().answer(TodoList.toJson(todos), () -> TodoList.render(todos));
    return 0;
  }
}
