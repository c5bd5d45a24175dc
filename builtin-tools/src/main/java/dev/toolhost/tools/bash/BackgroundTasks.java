package dev.toolhost.tools.bash;

import dev.toolhost.api.SessionState;
import dev.toolhost.api.ToolException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One session's background commands. They end when the session closes. */
public final class BackgroundTasks implements AutoCloseable {
  private static final int MAX_RUNNING = 100;

  /** Past this many, the oldest tasks that have ended and been read are forgotten. */
  private static final int MAX_REMEMBERED = 200;

  /**
   * A task as it is now.
   *
   * @param status in words, such as "running", "stopped" or "failed, exit code 2"
   */
  public record Summary(String id, String command, boolean running, String status) {}

  private final Map<String, Task> tasks = new LinkedHashMap<>();
  private final int maxRunning;
  private int lastId;
  private boolean closed;

  BackgroundTasks(int maxRunning) {
    this.maxRunning = maxRunning;
  }

  public static BackgroundTasks of(SessionState session) {
    return session.value(BackgroundTasks.class, () -> new BackgroundTasks(MAX_RUNNING));
  }

  /** Oldest first. */
  public synchronized List<Summary> list() {
    return tasks.values().stream().map(Task::summary).toList();
  }

  synchronized void requireRoom() throws ToolException {
    if (tasks.values().stream().filter(Task::isRunning).count() >= maxRunning) {
      throw new ToolException(
          maxRunning + " background tasks are already running. End one with TaskStop first.");
    }
  }

  /** Takes over the shell and its backlog, and returns the new task's id. */
  synchronized String add(
      String command, Shell shell, Backlog backlog, @Nullable Long timeoutMillis) {
    Iterator<Task> oldestFirst = tasks.values().iterator();
    while (tasks.size() >= MAX_REMEMBERED && oldestFirst.hasNext()) {
      if (oldestFirst.next().isSpent()) {
        oldestFirst.remove();
      }
    }
    String id = "b" + ++lastId;
    Task task = new Task(id, command, shell, backlog, timeoutMillis);
    tasks.put(id, task);
    task.start();
    if (closed) {
      task.stop();
      task.discardOutput();
    }
    return id;
  }

  synchronized Task find(String id) throws ToolException {
    Task task = tasks.get(id);
    if (task == null) {
      throw ToolException.invalidInput(
          "There is no task \""
              + id
              + "\". "
              + (tasks.isEmpty()
                  ? "This session has no background tasks."
                  : "This session has: " + String.join(", ", tasks.keySet()) + "."));
    }
    return task;
  }

  @Override
  public synchronized void close() {
    closed = true;
    tasks.values().forEach(Task::stop);
    tasks.values().forEach(Task::discardOutput);
    try {
      for (Task task : tasks.values()) {
        task.awaitEnd();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
