package dev.toolhost.tools.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.search.walk.FolderMemory;
import dev.toolhost.tools.search.walk.Scope;
import dev.toolhost.tools.search.walk.Walk;
import java.util.List;

/** A tool that reads the scope that its input describes, and nothing else. */
abstract class SearchTool<I> implements Tool<I, ToolResult> {
  private final FolderMemory memory;

  SearchTool(FolderMemory memory) {
    this.memory = memory;
  }

  Walk walk(ToolContext context, Scope scope, boolean includeIgnored) {
    return new Walk(context, memory, scope, includeIgnored);
  }

  abstract Scope scope(I input, ToolContext context) throws ToolException;

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.READ_ONLY, Hint.IDEMPOTENT);
  }

  @Override
  public Permission checkPermissions(I input) {
    return Permission.ALLOW;
  }

  @Override
  public List<Access> accesses(I input, ToolContext context) {
    try {
      return scope(input, context).accesses();
    } catch (ToolException reportedByExecute) {
      return List.of(Access.read(context.session().projectRoot()));
    }
  }
}
