package dev.toolhost.app.repl;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.render.Counted;
import dev.toolhost.app.render.Printer;
import dev.toolhost.app.render.ServerTable;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.settings.PermissionMode;
import dev.toolhost.runtime.settings.Source;
import dev.toolhost.tools.bash.BackgroundTasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The slash commands that only make sense while a session lasts. */
record SessionCommands(Workspace workspace, Session session, Printer printer) {
  static String meaning(PermissionMode mode) {
    return switch (mode) {
      case DEFAULT -> "Ask before changes and commands";
      case ACCEPT_EDITS -> "Allow edits inside the working directories";
      case PLAN -> "Allow only calls that read";
      case DONT_ASK -> "Fail a call rather than ask";
      case BYPASS_PERMISSIONS -> "Allow all but what deny and ask rules stop";
    };
  }

  void mode(List<String> words) throws ToolException {
    Configuration configuration = workspace.host().configuration().current();
    if (words.size() > 1) {
      throw Options.usage("Give one mode, as in: /mode plan");
    }
    if (!words.isEmpty()) {
      PermissionMode wanted = PermissionMode.parse(words.get(0));
      Optional<Source> forbidder = configuration.settings().bypassDisabledBy();
      if (wanted == PermissionMode.BYPASS_PERMISSIONS && forbidder.isPresent()) {
        throw new ToolException(
            ErrorKind.DENIED,
            "Mode " + wanted.key() + " is disabled in " + forbidder.get().label() + ".");
      }
      session.grants().setMode(wanted);
    }
    PermissionMode current = configuration.policy().mode(session.grants());
    List<List<String>> rows = new ArrayList<>();
    for (PermissionMode mode :
        words.isEmpty() ? List.of(PermissionMode.values()) : List.of(current)) {
      rows.add(List.of((mode == current ? "● " : "○ ") + mode.key(), meaning(mode)));
    }
    printer.listing(Json.object().put("mode", current.key()), rows);
  }

  void tasks() {
    ArrayNode data = Json.array();
    List<List<String>> rows = new ArrayList<>();
    for (BackgroundTasks.Summary task : BackgroundTasks.of(session.state()).list()) {
      data.addObject()
          .put("id", task.id())
          .put("status", task.status())
          .put("command", task.command());
      rows.add(List.of(task.id(), task.status(), task.command()));
    }
    printer.listing(
        data,
        rows.isEmpty()
            ? List.of(
                List.of("No background commands. Start one with: Bash make run_in_background=true"))
            : rows);
  }

  /** The states as they are, where {@code mcp list} would wait for every server. */
  void servers() throws ToolException {
    ServerTable table = new ServerTable(workspace.host().settings(), workspace.mcp().status());
    printer.answer(
        table.data(),
        () ->
            table.data().isEmpty()
                ? "No servers. Add one with: /mcp add NAME -- COMMAND"
                : table.text());
  }

  void reload() throws ToolException, InterruptedException {
    int files = workspace.host().configuration().reload().settings().loadedFiles().size();
    workspace.mcp().refresh();
    Listing<Tool<?, ?>> tools = workspace.host().tools();
    tools.problems().forEach(printer::notice);
    printer.answer(
        Json.object().put("settingsFiles", files).put("tools", tools.items().size()),
        () ->
            "Read "
                + Counted.of(files, "settings file")
                + ". There are "
                + tools.items().size()
                + " tools.");
  }
}
