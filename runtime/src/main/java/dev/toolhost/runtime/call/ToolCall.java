package dev.toolhost.runtime.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Caller;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A request to run a tool.
 *
 * @param timeout replaces the tool's own limit
 * @param spill false to get the whole result, however large
 */
public record ToolCall(
    String tool,
    JsonNode input,
    Caller caller,
    Approver approver,
    @Nullable Duration timeout,
    boolean spill) {

  /** A call with nobody to ask. */
  public static ToolCall of(String tool, JsonNode input) {
    return new ToolCall(tool, input, Caller.NOBODY, Approver.NOBODY, null, true);
  }

  public ToolCall withCaller(Caller newCaller) {
    return new ToolCall(tool, input, newCaller, approver, timeout, spill);
  }

  public ToolCall withApprover(Approver newApprover) {
    return new ToolCall(tool, input, caller, newApprover, timeout, spill);
  }

  public ToolCall withTimeout(@Nullable Duration newTimeout) {
    return new ToolCall(tool, input, caller, approver, newTimeout, spill);
  }

  public ToolCall withSpill(boolean newSpill) {
    return new ToolCall(tool, input, caller, approver, timeout, newSpill);
  }
}
