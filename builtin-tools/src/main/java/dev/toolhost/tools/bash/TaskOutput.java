package dev.toolhost.tools.bash;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a background task's status and new output. */
public final class TaskOutput implements Tool<TaskOutput.Input, ToolResult> {
  private static final long DEFAULT_WAIT_MILLIS = 30_000;

  public record Input(
      @JsonProperty("task_id") String taskId,
      @JsonPropertyDescription("Wait for the task to end. Default true.") @Nullable Boolean block,
      @JsonPropertyDescription("Longest wait in milliseconds. Default 30000.")
          @Bounds(min = 0, max = Bash.MAX_TIMEOUT_MILLIS)
          @Nullable Long timeout) {}

  @Override
  public String name() {
    return "TaskOutput";
  }

  @Override
  public String description() {
    return "Returns a background Bash task's status, and its output since the last read. The task keeps running if the wait runs out.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.READ_ONLY);
  }

  @Override
  public int maxResultSizeChars() {
    return Bash.MAX_RESULT_CHARS;
  }

  @Override
  public Permission checkPermissions(Input input) {
    return Permission.ALLOW;
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of();
  }

  @Override
  public Duration timeout(Input input) {
    return Tool.super.timeout(input).plusMillis(waitMillis(input));
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    Task task = BackgroundTasks.of(context.session()).find(input.taskId());
    task.await(waitMillis(input));
    return task.report(context.output());
  }

  private static long waitMillis(Input input) {
    return Objects.requireNonNullElse(input.block(), true)
        ? Objects.requireNonNullElse(input.timeout(), DEFAULT_WAIT_MILLIS)
        : 0;
  }
}
