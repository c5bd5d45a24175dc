package dev.toolhost.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Message templates. Definitions and results are in MCP's shapes. */
public interface PromptSource {
  /** One template. */
  interface Prompt {
    /** Its {@code name} is the one that callers use. */
    ObjectNode definition();

    /** A {@code prompts/get} result. */
    ObjectNode get(Map<String, String> arguments, ToolContext context)
        throws ToolException, InterruptedException;

    /** Suggests values for an argument, given the arguments already filled in. */
    default List<String> complete(String argument, String prefix, Map<String, String> known)
        throws ToolException, InterruptedException {
      return List.of();
    }

    default Optional<McpOrigin> origin() {
      return Optional.empty();
    }
  }

  Listing<Prompt> prompts() throws InterruptedException;

  Optional<Prompt> findPrompt(String name) throws ToolException, InterruptedException;
}
