package dev.toolhost.tools.bash;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a background task with everything that it started. */
public final class TaskStop implements Tool<TaskStop.Input, ToolResult> {
  public record Input(
      @JsonProperty("task_id") @Nullable String taskId,
      @JsonProperty("shell_id") @JsonPropertyDescription("Older name for task_id.")
          @Nullable String shellId) {}

  @Override
  public String name() {
    return "TaskStop";
  }

  @Override
  public String description() {
    return "Ends a background Bash task and all it started, and returns its unread output.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.DESTRUCTIVE, Hint.IDEMPOTENT);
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
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    String id = input.taskId() != null ? input.taskId() : input.shellId();
    if (id == null) {
      throw ToolException.invalidInput("Give task_id: the id that Bash returned.");
    }
    Task task = BackgroundTasks.of(context.session()).find(id);
    task.stop();
    task.awaitEnd();
    return task.report(context.output());
  }
}
