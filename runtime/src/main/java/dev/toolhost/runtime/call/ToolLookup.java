package dev.toolhost.runtime.call;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.registry.Registry;
import dev.toolhost.runtime.settings.Settings;

/** Finds a tool, and tells "no such tool" from "that tool is waiting for trust". */
public final class ToolLookup {
  private ToolLookup() {}

  public static Tool<?, ?> find(String name, boolean toRun, Registry registry, Settings settings)
      throws ToolException, InterruptedException {
    try {
      return registry.find(name, toRun);
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.UNKNOWN_TOOL) {
        refuseIfAwaitingTrust(name, settings);
      }
      throw e;
    }
  }

  /** Throws if a tool or prompt of this name would come from a server that waits for trust. */
  public static void refuseIfAwaitingTrust(String name, Settings settings) throws ToolException {
    for (String server : settings.trust().waitingServers()) {
      if (McpOrigin.normalize(name).startsWith(new McpOrigin(server, "").fullName())) {
        throw new ToolException(
            ErrorKind.UNTRUSTED,
            "Server \""
                + server
                + "\" belongs to the project "
                + settings.projectRoot()
                + ", which is not trusted. Review its settings, then run: toolhost trust");
      }
    }
  }
}
