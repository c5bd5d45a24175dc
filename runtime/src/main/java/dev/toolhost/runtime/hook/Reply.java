package dev.toolhost.runtime.hook;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.Json;
import dev.toolhost.api.Shortened;
import org.jspecify.annotations.Nullable;

/**
 * What one hook said.
 *
 * @param json its standard output if that is one JSON object, else an empty object
 * @param failure completes "A hook ..." where it did not run to its own end
 */
record Reply(
    Hook hook, int status, String output, String errors, JsonNode json, @Nullable String failure) {
  private static final int OBJECTION = 2;
  private static final int NOT_EXECUTABLE = 126;
  private static final int SIGNALLED = 128;
  private static final int LAST_SIGNAL = 64;
  private static final int LONGEST_MESSAGE = 10_000;

  static Reply failed(Hook hook, String failure) {
    return new Reply(hook, -1, "", "", Json.object(), failure);
  }

  static Reply exited(Hook hook, int status, String output, String errors) {
    // A shell reports these for the command that it was to run.
    if (status >= NOT_EXECUTABLE && status < SIGNALLED) {
      return failed(
          hook, "could not start: " + shorten(errors.isBlank() ? "exit status " + status : errors));
    }
    if (status > SIGNALLED && status <= SIGNALLED + LAST_SIGNAL) {
      return failed(hook, "was killed by signal " + (status - SIGNALLED));
    }
    String text = Bom.strip(output).strip();
    return new Reply(hook, status, text, shorten(errors), parse(text), null);
  }

  private static JsonNode parse(String output) {
    try {
      return output.startsWith("{") ? Json.parse(output) : Json.object();
    } catch (JsonProcessingException e) {
      return Json.object();
    }
  }

  static String shorten(String message) {
    return Shortened.counted(message.strip(), LONGEST_MESSAGE);
  }

  /** It exited with status 2, and gave its reason on standard error. */
  boolean objects() {
    return status == OBJECTION;
  }

  /** It said {@code "continue": false}. */
  boolean stops() {
    return !json.path("continue").asBoolean(true);
  }

  JsonNode specific() {
    return json.path("hookSpecificOutput");
  }

  /** Completes "A hook ..." if it went wrong in any way. JSON counts whatever the status. */
  @Nullable String trouble() {
    if (failure != null || objects() || !json.isEmpty()) {
      return failure;
    }
    if (status != 0) {
      return "exited with status " + status + (errors.isEmpty() ? "" : ": " + errors);
    }
    return output.startsWith("{") && !output.substring(1).stripLeading().equals("}")
        ? "printed something other than one JSON object"
        : null;
  }

  /**
   * The same as a sentence, if it costs the call: before it the permission, after it the result.
   */
  @Nullable String blockingTrouble() {
    String trouble = trouble();
    boolean blocks = hook.strict() || (failure != null && hook.event() == Event.PRE_TOOL_USE);
    return trouble != null && blocks && hook.guards() ? hook.label() + " " + trouble + "." : null;
  }

  /** A sentence that names the hook's file, and gives the hook's own reason if it has one. */
  String says(String what, String reason) {
    return hook.label() + " " + what + (reason.isBlank() ? "." : ": " + shorten(reason));
  }
}
