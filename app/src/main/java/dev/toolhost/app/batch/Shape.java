package dev.toolhost.app.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import dev.toolhost.runtime.call.Outcome;
import org.jspecify.annotations.Nullable;

/** One dialect of requests and answers. */
interface Shape {
  /**
   * One call that a line asks for.
   *
   * @param json the call as it was written, for its id
   * @param fault why it cannot be made, in which case the input means nothing
   */
  record Request(JsonNode json, String tool, JsonNode input, @Nullable ToolException fault) {
    static Request faulty(JsonNode json, String message) {
      return new Request(json, "", json, Options.usage(message));
    }
  }

  /** Reads one call. What is not a call gives a request with a fault. */
  Request request(JsonNode call);

  ObjectNode answer(Request request, Outcome outcome);

  /** The calls of a line that holds any number of them; null where the line is one call. */
  default @Nullable Iterable<JsonNode> callsIn(JsonNode line) {
    return line.isArray() ? line : null;
  }

  /** The answer to such a line. */
  default JsonNode gather(JsonNode line, ArrayNode answers) {
    return answers;
  }
}
