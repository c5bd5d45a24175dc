package dev.toolhost.app.repl;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Counted;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.Session;
import dev.toolhost.tools.bash.BackgroundTasks;
import dev.toolhost.tools.todo.TodoList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Tells of what changes behind the prompt: servers, settings, todos and background commands. */
final class Watcher implements AutoCloseable {
  private static final long PERIOD_MILLIS = 250;

  private final Workspace workspace;
  private final Session session;
  private final Screen screen;
  private final LineEditor editor;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads("toolhost-repl-watcher"));
  private final Map<String, String> told = new HashMap<>();

  Watcher(Workspace workspace, Session session, Screen screen, LineEditor editor) {
    this.workspace = workspace;
    this.session = session;
    this.screen = screen;
    this.editor = editor;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timer is shut down.
  void start() {
    timer.scheduleWithFixedDelay(this::tick, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void tick() {
    try {
      workspace.host().configuration().current();
      tell("settings", "");
    } catch (ToolException e) {
      tell("settings", screen.problem(e.getMessage()));
    }
    editor.update(screen::takeNotices, look());
  }

  /** Queues the news, and says whether the todos changed. */
  synchronized boolean look() {
    for (ServerStatus server : workspace.mcp().status()) {
      tell("server " + server.name(), describe(server));
    }
    for (BackgroundTasks.Summary task : BackgroundTasks.of(session.state()).list()) {
      tell(
          "task " + task.id(),
          task.running()
              ? ""
              : screen
                  .palette()
                  .dim(
                      "Task "
                          + task.id()
                          + " "
                          + task.status()
                          + ". Read it with: TaskOutput "
                          + task.id()));
    }
    try {
      boolean changed = screen.showTodos(TodoList.of(session.state()).items());
      tell("todos", "");
      return changed;
    } catch (ToolException e) {
      tell("todos", screen.problem(e.getMessage()));
      return false;
    }
  }

  private String describe(ServerStatus server) {
    String name = ControlCharacters.oneLine(server.name());
    Integer tools = server.tools();
    return switch (server.state()) {
      case CONNECTED ->
          tools == null
              ? ""
              : screen.palette().green("● ")
                  + name
                  + screen.palette().dim(" connected, " + Counted.of(tools, "tool"));
      case NEEDS_LOGIN -> screen.problem(name + " needs a login: /mcp login " + name);
      case FAILED ->
          screen.problem(Objects.requireNonNullElse(server.problem(), name + " failed."));
      case IDLE, STARTING, DISABLED -> "";
    };
  }

  /** Announces the line, unless it is empty or is the last thing said on this topic. */
  private synchronized void tell(String topic, String line) {
    if (!line.equals(told.put(topic, line)) && !line.isEmpty()) {
      screen.announce(line);
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
