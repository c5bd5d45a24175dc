package dev.toolhost.tools;

import dev.toolhost.api.Tool;
import dev.toolhost.tools.bash.Bash;
import dev.toolhost.tools.bash.TaskOutput;
import dev.toolhost.tools.bash.TaskStop;
import dev.toolhost.tools.database.DatabaseQuery;
import dev.toolhost.tools.file.Edit;
import dev.toolhost.tools.file.Read;
import dev.toolhost.tools.file.Write;
import dev.toolhost.tools.notebook.NotebookEdit;
import dev.toolhost.tools.search.Glob;
import dev.toolhost.tools.search.Grep;
import dev.toolhost.tools.search.walk.FolderMemory;
import dev.toolhost.tools.todo.TodoWrite;
import dev.toolhost.tools.web.WebFetch;
import java.util.List;

/** The tools that every toolhost has. */
public final class BuiltinTools {
  private BuiltinTools() {}

  public static List<Tool<?, ?>> all() {
    FolderMemory folders = new FolderMemory();
    return List.of(
        new Read(),
        new Write(),
        new Edit(),
        new NotebookEdit(),
        new Glob(folders),
        new Grep(folders),
        new Bash(),
        new TaskOutput(),
        new TaskStop(),
        new WebFetch(),
        new DatabaseQuery(),
        new TodoWrite());
  }
}
