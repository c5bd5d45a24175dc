package dev.toolhost.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whoever made a call: a person at a terminal, a script, or an MCP client. */
public interface Caller {
  /** Hears nothing and answers nothing. */
  Caller NOBODY = new Caller() {};

  /** An MCP request for input: {@code elicitation/create} or {@code sampling/createMessage}. */
  record Question(String method, JsonNode params) {}

  /** What {@link #ask} can answer, as MCP client capabilities. */
  default JsonNode capabilities() {
    return Json.object();
  }

  /**
   * Blocks until every question is answered, and returns MCP results under the same keys.
   *
   * @param asker the server or tool that wants to know
   */
  default Map<String, JsonNode> ask(String asker, Map<String, Question> questions)
      throws ToolException, InterruptedException {
    throw new ToolException(asker + " asked for input, and this caller cannot give any.");
  }

  /** Whether anyone sees progress. If not, a tool can save the work of reporting it. */
  default boolean wantsProgress() {
    return false;
  }

  /** Reports work done, which only grows, out of a total where one is known. */
  default void progress(double done, @Nullable Double total, @Nullable String message) {}

  /** Reports output as it appears. It is also part of the result. */
  default void liveOutput(String text) {}

  /** The least severe MCP log level that {@link #log} should get; empty for no messages. */
  default Optional<String> logLevel() {
    return Optional.empty();
  }

  /** Passes on the parameters of an MCP {@code notifications/message}. */
  default void log(JsonNode message) {}
}
