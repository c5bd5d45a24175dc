package dev.toolhost.runtime.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.PermissionMode;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** One session's use of hooks. Thread-safe, and does nothing costly until a hook matches. */
public final class HookSession {
  private final String id;
  private final ProcessStarter processes;
  private final HookRunner runner;
  private volatile Map<String, String> exported = Map.of();

  /**
   * Prepares to run hooks.
   *
   * @param processes not sandboxed: hooks are the user's own
   * @param notices hears hooks' failures and messages for the user
   */
  public HookSession(String id, ProcessStarter processes, Consumer<String> notices) {
    this.id = id;
    this.processes = processes;
    this.runner = new HookRunner(processes, notices);
  }

  /** Runs the SessionStart hooks, and returns what they want a model to know. */
  public List<String> start(Hooks hooks, Path directory, PermissionMode mode)
      throws InterruptedException {
    List<Hook> matching = hooks.matching(Event.SESSION_START, "startup", null);
    if (matching.isEmpty()) {
      return List.of();
    }
    Settings settings = hooks.settings();
    List<String> context = new ArrayList<>();
    try (EnvironmentFile file = new EnvironmentFile()) {
      Map<String, String> environment = new HashMap<>(settings.environment());
      environment.put("CLAUDE_ENV_FILE", file.path().toString());
      for (Reply reply :
          runner.run(
              matching,
              input(Event.SESSION_START, directory, mode).put("source", "startup"),
              settings,
              environment)) {
        reportObjection(reply, settings);
        boolean isPlain = reply.status() == 0 && !reply.output().startsWith("{");
        context.add(
            settings
                .secrets()
                .redact(
                    Reply.shorten(
                        isPlain
                            ? reply.output()
                            : reply.specific().path("additionalContext").asText(""))));
      }
      exported = file.exports(matching.get(0), processes, directory, settings.environment());
    } catch (IOException e) {
      runner.notice(
          "The SessionStart hooks could not use CLAUDE_ENV_FILE: " + ToolException.reason(e),
          settings);
    }
    context.removeIf(String::isEmpty);
    return context;
  }

  /**
   * The settings' environment, with what SessionStart hooks exported through {@code
   * CLAUDE_ENV_FILE}.
   */
  public Map<String, String> environment(Settings settings) {
    if (exported.isEmpty()) {
      return settings.environment();
    }
    Map<String, String> merged = new HashMap<>(settings.environment());
    merged.putAll(exported);
    return merged;
  }

  /** The hooks of one call. {@code resolve} makes a path absolute just as the tool would. */
  public CallHooks call(
      Hooks hooks, PermissionMode mode, Path directory, Function<String, Path> resolve) {
    return new CallHooks(this, hooks, mode, directory, resolve);
  }

  /**
   * Runs the SessionEnd hooks, then ends whatever hooks left running. An interrupt cuts it short,
   * and stays set.
   */
  public void end(Hooks hooks, Path directory, PermissionMode mode) {
    List<Hook> matching = hooks.matching(Event.SESSION_END, "other", null);
    try {
      if (!matching.isEmpty()) {
        for (Reply reply :
            run(
                matching,
                input(Event.SESSION_END, directory, mode).put("reason", "other"),
                hooks.settings())) {
          reportObjection(reply, hooks.settings());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      runner.close();
    }
  }

  private void reportObjection(Reply reply, Settings settings) {
    if (reply.objects()) {
      notice(reply.says("reports a problem", reply.errors()), settings);
    }
  }

  /** There is no transcript, and scripts that open one should find it empty. */
  ObjectNode input(Event event, Path directory, PermissionMode mode) {
    return Json.object()
        .put("session_id", id)
        .put("transcript_path", "/dev/null")
        .put("cwd", directory.toString())
        .put("permission_mode", mode.key())
        .put("hook_event_name", event.key());
  }

  List<Reply> run(List<Hook> hooks, ObjectNode input, Settings settings)
      throws InterruptedException {
    return runner.run(hooks, input, settings, environment(settings));
  }

  void notice(String message, Settings settings) {
    runner.notice(message, settings);
  }
}
