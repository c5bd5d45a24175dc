package dev.toolhost.runtime.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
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
    Input input,
    Caller caller,
    Approver approver,
    @Nullable Duration timeout,
    boolean spill) {

  /** Input that can be worked out only once the tool is known, as from {@code key=value} words. */
  @FunctionalInterface
  public interface Input {
    JsonNode forTool(Tool<?, ?> tool) throws ToolException, InterruptedException;
  }

  /** A call with nobody to ask. */
  public static ToolCall of(String tool, JsonNode input) {
    return of(tool, found -> input);
  }

  public static ToolCall of(String tool, Input input) {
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
