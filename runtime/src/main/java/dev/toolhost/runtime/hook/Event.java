package dev.toolhost.runtime.hook;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A moment at which hooks run. */
enum Event {
  PRE_TOOL_USE("PreToolUse"),
  PERMISSION_REQUEST("PermissionRequest"),
  POST_TOOL_USE("PostToolUse"),
  POST_TOOL_USE_FAILURE("PostToolUseFailure"),
  SESSION_START("SessionStart"),
  SESSION_END("SessionEnd");

  private final String key;

  Event(String key) {
    this.key = key;
  }

  static @Nullable Event named(String key) {
    for (Event event : values()) {
      if (event.key.equals(key)) {
        return event;
      }
    }
    return null;
  }

  String key() {
    return key;
  }

  boolean concernsACall() {
    return this != SESSION_START && this != SESSION_END;
  }

  boolean precedesACall() {
    return this == PRE_TOOL_USE || this == PERMISSION_REQUEST;
  }

  Duration defaultTimeout() {
    return Duration.ofMinutes(concernsACall() ? 10 : 1);
  }
}
