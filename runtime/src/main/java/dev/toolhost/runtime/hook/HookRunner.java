package dev.toolhost.runtime.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.Json;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Starts one session's hooks, and owns what they leave running. Thread-safe. */
final class HookRunner {
  /** How long a closing session waits for its {@code async} hooks. */
  private static final Duration ASYNC_GRACE = Duration.ofSeconds(5);

  private final ProcessStarter processes;
  private final Consumer<String> notices;
  private final Set<Thread> background = ConcurrentHashMap.newKeySet();
  private final Set<ChildProcess> lingering = ConcurrentHashMap.newKeySet();

  HookRunner(ProcessStarter processes, Consumer<String> notices) {
    this.processes = processes;
    this.notices = notices;
  }

  /**
   * Runs them side by side. The replies keep the hooks' order, and leave out {@code async} hooks.
   */
  List<Reply> run(
      List<Hook> hooks, ObjectNode input, Settings settings, Map<String, String> environment)
      throws InterruptedException {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put(HookCommand.PROJECT_VARIABLE, settings.projectRoot().toString());
    Path directory = Path.of(input.path("cwd").asText());
    // With a line end, for the shell's `read`.
    byte[] line = (Json.text(input) + "\n").getBytes(UTF_8);
    List<Reply> replies = new ArrayList<>();
    List<HookProcess> running = new ArrayList<>();
    for (Hook hook : hooks) {
      try {
        ProcessStarter.Spec spec =
            new ProcessStarter.Spec(
                HookCommand.of(hook, settings.projectRoot()),
                Files.isDirectory(directory) ? directory : settings.projectRoot(),
                variables,
                false);
        HookProcess process = new HookProcess(hook, processes.start(spec), line);
        if (hook.async()) {
          background.removeIf(thread -> !thread.isAlive());
          background.add(HookProcess.inBackground(() -> finishInBackground(process, settings)));
        } else {
          running.add(process);
        }
      } catch (IOException e) {
        replies.add(Reply.failed(hook, "could not start: " + ToolException.reason(e)));
      }
    }
    replies.addAll(finish(running));
    replies.sort(Comparator.comparingInt(reply -> hooks.indexOf(reply.hook())));
    replies.forEach(reply -> report(reply, settings));
    replies.removeIf(reply -> reply.hook().async());
    return replies;
  }

  private List<Reply> finish(List<HookProcess> running) throws InterruptedException {
    List<Reply> replies = HookProcess.await(running);
    running.forEach(process -> lingering.add(process.child()));
    for (ChildProcess child : List.copyOf(lingering)) {
      if (!child.isTreeAlive() && lingering.remove(child)) {
        child.close();
      }
    }
    return replies;
  }

  private void finishInBackground(HookProcess process, Settings settings) {
    try {
      report(finish(List.of(process)).get(0), settings);
    } catch (InterruptedException sessionEnded) {
      notices.accept("An async hook was still running when the session ended, and was stopped.");
    }
  }

  private void report(Reply reply, Settings settings) {
    String trouble = reply.trouble();
    // The caller is told of trouble that blocks.
    if (trouble != null && reply.blockingTrouble() == null) {
      notice(reply.hook().label() + " " + trouble, settings);
    }
    if (reply.json().hasNonNull("systemMessage")) {
      notice(Reply.shorten(reply.json().path("systemMessage").asText()), settings);
    }
  }

  void notice(String message, Settings settings) {
    notices.accept(settings.secrets().redact(message));
  }

  /** Gives {@code async} hooks a moment, then ends whatever still runs. */
  void close() {
    if (background.isEmpty() && lingering.isEmpty()) {
      return;
    }
    boolean interrupted = !awaitBackground();
    background.forEach(Thread::interrupt);
    // Each now ends its hook and says so, which the JVM's exit must not cut short.
    interrupted |= !awaitBackground();
    lingering.forEach(ChildProcess::close);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** False if it was interrupted. */
  private boolean awaitBackground() {
    long deadline = System.nanoTime() + ASYNC_GRACE.toNanos();
    try {
      for (Thread thread : background) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }
}
