package dev.toolhost.runtime.extension;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A way to back a resource with a file or folder, chosen in a resource's YAML by its key. */
public interface ResourceKind {
  /** Reads the resources of one YAML file. */
  @FunctionalInterface
  interface Reader {
    /**
     * Runs only once reading the path is permitted. Gives MCP's {@code mimeType}, and {@code text}
     * or {@code blob}.
     *
     * @param variables from the URI, and so not to be trusted
     */
    ObjectNode read(Path path, Map<String, String> variables, ToolContext context)
        throws ToolException, InterruptedException;
  }

  /** The key whose value is the path. */
  String key();

  /** The further keys that this kind takes. */
  List<String> options();

  /**
   * Checks the options, without any I/O.
   *
   * @param variables those of the URI's template
   */
  Reader reader(Declaration resource, List<String> variables) throws ToolException;
}
