package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * One MCP server's entry.
 *
 * @param written as in the file; pass it through {@link Secrets#mask} before showing it
 * @param expanded with its variables replaced; never show it
 * @param problem why this server cannot be used, and the fix
 */
public record ServerEntry(
    String name, ObjectNode written, ObjectNode expanded, Source source, @Nullable String problem) {
  public boolean isDisabled() {
    return expanded.path("disabled").asBoolean();
  }

  /** Leaves out the entry, which may hold secrets. */
  @Override
  public String toString() {
    return name + " in " + source.label();
  }
}
