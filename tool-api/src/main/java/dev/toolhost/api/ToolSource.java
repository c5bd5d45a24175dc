package dev.toolhost.api;

import java.util.List;
import java.util.Optional;

/** Tools that are costly to find or that come and go, such as those of MCP servers. */
public interface ToolSource {
  Listing<Tool<?, ?>> tools() throws InterruptedException;

  /**
   * The tool of this name, in any accepted spelling, doing no more work than that tool needs.
   *
   * @throws ToolException if the name is this source's, but what provides it is unavailable
   */
  Optional<Tool<?, ?>> findTool(String name) throws ToolException, InterruptedException;

  /** Like {@link #findTool}, for a caller that will not run it: a remembered definition will do. */
  default Optional<Tool<?, ?>> peekTool(String name) throws ToolException, InterruptedException {
    return findTool(name);
  }

  /** The names that are known without starting anything, for suggestions and completion. */
  default List<String> knownToolNames() {
    return List.of();
  }
}
