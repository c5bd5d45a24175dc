package dev.toolhost.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Documents that are read by URI. Definitions and contents are in MCP's shapes. */
public interface ResourceSource {
  /** A resource or template, with the MCP server that offers it, if one does. */
  record Entry(@Nullable String server, ObjectNode definition) {}

  /** A resource that has been found but not read. */
  interface Found {
    /** What reading it touches. */
    List<Access> accesses();

    /** A {@code resources/read} result. */
    ObjectNode read(ToolContext context) throws ToolException, InterruptedException;
  }

  Listing<Entry> resources() throws InterruptedException;

  Listing<Entry> templates() throws InterruptedException;

  /** Finds a listed resource or a match for a template, on one server if that is named. */
  Optional<Found> findResource(@Nullable String server, String uri)
      throws ToolException, InterruptedException;

  /** Suggests values for a variable of a template, given the variables already filled in. */
  default List<String> completeResource(
      String template, String variable, String prefix, Map<String, String> known)
      throws ToolException, InterruptedException {
    return List.of();
  }

  /**
   * Calls the listener whenever the resource changes.
   *
   * @return what ends the subscription; empty if this source cannot watch that URI
   */
  default Optional<Runnable> subscribe(String uri, Runnable listener)
      throws ToolException, InterruptedException {
    return Optional.empty();
  }
}
