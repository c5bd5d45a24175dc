package dev.toolhost.runtime.hook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.settings.Section;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file's {@code hooks}. A bad entry is reported and disables only itself, but a guard
 * whose matcher or condition is unreadable runs too often rather than never.
 */
final class HookReader {
  private static final int LONGEST_TIMEOUT_SECONDS = 86_400;
  private static final String WITHOUT_MATCHER =
      "Until that is fixed, its hooks that guard calls run for every tool and cannot allow one, and the others do not run.";

  private final Section section;
  private final List<Hook> hooks;
  private final List<String> warnings;

  HookReader(Section section, List<Hook> hooks, List<String> warnings) {
    this.section = section;
    this.hooks = hooks;
    this.warnings = warnings;
  }

  void read() {
    if (!section.value().isObject()) {
      warn("hooks", "is ignored: it must be an object whose keys are events, such as PreToolUse.");
    }
    for (Map.Entry<String, JsonNode> entry : section.value().properties()) {
      String where = "hooks." + entry.getKey();
      Event event = Event.named(entry.getKey());
      JsonNode groups = entry.getValue();
      if (event == null) {
        warn(
            where,
            "never runs. The events are PreToolUse, PermissionRequest, PostToolUse, PostToolUseFailure, SessionStart and SessionEnd.");
      } else if (!groups.isArray()) {
        warn(where, "is ignored: it must be a list of {\"matcher\": ..., \"hooks\": [...]}.");
      } else {
        for (int i = 0; i < groups.size(); i++) {
          readGroup(event, groups.path(i), where + "[" + i + "]");
        }
      }
    }
  }

  private void readGroup(Event event, JsonNode group, String where) {
    JsonNode handlers = group.path("hooks");
    if (!handlers.isArray()) {
      warn(
          where,
          "is ignored: it must look like {\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \"command\": ...}]}.");
      return;
    }
    NameMatcher matcher = matcher(group, where);
    for (int i = 0; i < handlers.size(); i++) {
      readHandler(event, matcher, handlers.path(i), where + ".hooks[" + i + "]");
    }
  }

  /** Null if it is unreadable. */
  private @Nullable NameMatcher matcher(JsonNode group, String where) {
    if (group.hasNonNull("matcher") && !group.path("matcher").isTextual()) {
      warn(where, "has a matcher that is not text, such as \"Edit|Write\". " + WITHOUT_MATCHER);
      return null;
    }
    NameMatcher matcher;
    try {
      matcher = new NameMatcher(group.path("matcher").asText(""));
    } catch (PatternSyntaxException e) {
      warn(
          where,
          "has a matcher that is not a regular expression ("
              + e.getDescription()
              + "). "
              + WITHOUT_MATCHER);
      return null;
    }
    String server = matcher.bareServer();
    if (server != null) {
      warn(
          where,
          "has the matcher "
              + server
              + ", which is no tool's name. For all of that server's tools, write "
              + server
              + "__.*");
    }
    return matcher;
  }

  private void readHandler(
      Event event, @Nullable NameMatcher matcher, JsonNode handler, String where) {
    String type = handler.path("type").asText("command");
    if (!type.equals("command")) {
      warn(
          where,
          "never runs: its type is " + type + ", and toolhost runs only hooks of type command.");
      return;
    }
    String command = handler.path("command").textValue();
    if (command == null
        || command.isBlank()
        || (handler.hasNonNull("args") && !handler.path("args").isArray())) {
      warn(where, "is ignored: it needs a command, and args, if given, must be a list.");
      return;
    }
    List<String> arguments =
        handler.hasNonNull("args")
            ? handler.path("args").valueStream().map(JsonNode::asText).toList()
            : null;
    String condition = condition(handler, where);
    Hook hook =
        new Hook(
            event,
            matcher == null ? new NameMatcher("*") : matcher,
            command,
            arguments,
            condition,
            matcher != null && (condition != null || !handler.hasNonNull("if")),
            timeout(event, handler, where),
            handler.path("async").asBoolean(),
            handler.path("onFailure").asText().equals("block"),
            section.source());
    if (matcher != null || hook.guards()) {
      hooks.add(hook);
    }
  }

  private @Nullable String condition(JsonNode handler, String where) {
    if (!handler.hasNonNull("if")) {
      return null;
    }
    try {
      Policy.validate(Permission.DENY, handler.path("if").asText());
      return handler.path("if").asText();
    } catch (ToolException e) {
      warn(where, "runs without its \"if\", and cannot allow a call. " + e.getMessage());
      return null;
    }
  }

  private Duration timeout(Event event, JsonNode handler, String where) {
    double seconds = handler.path("timeout").asDouble();
    if (seconds > 0) {
      return Duration.ofMillis((long) Math.ceil(1000 * Math.min(seconds, LONGEST_TIMEOUT_SECONDS)));
    }
    if (handler.hasNonNull("timeout")) {
      warn(where, "gets the default timeout: timeout must be a number of seconds above 0.");
    }
    return event.defaultTimeout();
  }

  private void warn(String where, String problem) {
    warnings.add(where + " in " + section.source().label() + " " + problem);
  }
}
