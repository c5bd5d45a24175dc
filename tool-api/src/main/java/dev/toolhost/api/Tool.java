package dev.toolhost.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Something an agent can call. One instance serves many sessions and threads at once, so keep
 * per-session data in {@link SessionState}.
 *
 * @param <I> the input: a record, or {@link JsonNode} where the schema is only known at run time
 * @param <O> the output, which {@link #present} turns into a result
 */
public interface Tool<I, O> {
  String name();

  /** Written for a model: when to use this tool. */
  String description();

  Class<I> inputType();

  /** The input's JSON Schema. See {@link RecordSchema} for how a record becomes one. */
  default JsonNode parameters() {
    return RecordSchema.of(inputType());
  }

  /** Runs only with valid input and permission. A timeout or a cancel interrupts the thread. */
  O execute(I input, ToolContext context) throws ToolException, InterruptedException;

  /** Decides when no rule or mode does. Nothing lifts a {@link Permission#DENY}. */
  default Permission checkPermissions(I input) {
    return Permission.ASK;
  }

  /** Why {@link #checkPermissions} denied this input, and what to do instead. */
  default String denialReason(I input) {
    return name() + " does not allow this input.";
  }

  default boolean isEnabled() {
    return true;
  }

  /** Past this size a result goes to a file, and the caller gets its path and a preview. */
  default int maxResultSizeChars() {
    return 50_000;
  }

  /** What the call touches. An empty list means nothing outside the session. */
  default List<Access> accesses(I input, ToolContext context) {
    return List.of(Access.unknown());
  }

  /** What will happen, such as a unified diff, for whoever is asked to approve. Changes nothing. */
  default Optional<String> preview(I input, ToolContext context) throws ToolException {
    return Optional.empty();
  }

  /** How long the call may run, unless its caller says otherwise. */
  default Duration timeout(I input) {
    return Duration.ofMinutes(2);
  }

  /** By default a string is text, and anything else is structured output with its JSON as text. */
  default ToolResult present(O output) {
    return ToolResult.of(output);
  }

  /**
   * The rest of this tool's MCP definition: {@code title}, {@code annotations}, {@code
   * outputSchema} and so on. It informs people and models, and never grants permission.
   */
  default ObjectNode metadata() {
    return Json.object();
  }

  /** Where this tool came from, if an MCP server provides it. */
  default Optional<McpOrigin> origin() {
    return Optional.empty();
  }
}
