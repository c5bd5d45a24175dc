package dev.toolhost.runtime;

import dev.toolhost.api.Access;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tool whose behaviour a test supplies. */
final class ScriptedTool implements Tool<ScriptedTool.Input, Object> {
  record Input(
      @Nullable String path,
      @Bounds(min = 1) @Nullable Integer count,
      @Nullable List<String> tags) {}

  interface Body {
    Object run(Input input, ToolContext context) throws ToolException, InterruptedException;
  }

  private final Permission permission;
  private final Body body;

  ScriptedTool(Permission permission, Body body) {
    this.permission = permission;
    this.body = body;
  }

  @Override
  public String name() {
    return "Scripted";
  }

  @Override
  public String description() {
    return "Does what the test says.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public Permission checkPermissions(Input input) {
    return permission;
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of(
        input.path() == null ? Access.unknown() : Access.write(context.resolve(input.path())));
  }

  @Override
  public Object execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    return body.run(input, context);
  }
}
