package dev.toolhost.mcp.client;

import dev.toolhost.api.Permission;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolResult;
import java.util.List;
import java.util.function.Supplier;

/**
 * A tool over every source of resources. It exists while there is one, and is allowed by default.
 */
abstract class ResourceTool<I> implements Tool<I, ToolResult> {
  private final Supplier<List<ResourceSource>> sources;

  /** The supplier is asked on each use, so sources may come and go. */
  ResourceTool(Supplier<List<ResourceSource>> sources) {
    this.sources = sources;
  }

  final List<ResourceSource> sources() {
    return sources.get();
  }

  @Override
  public boolean isEnabled() {
    return !sources().isEmpty();
  }

  @Override
  public Permission checkPermissions(I input) {
    return Permission.ALLOW;
  }
}
