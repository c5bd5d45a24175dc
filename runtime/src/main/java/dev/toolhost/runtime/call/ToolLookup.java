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

  public static Tool<?, ?> find(String name, Registry registry, Settings settings)
      throws ToolException, InterruptedException {
    try {
      return registry.find(name);
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.UNKNOWN_TOOL && awaitsTrust(name, settings)) {
        throw new ToolException(
            ErrorKind.UNTRUSTED,
            name
                + " would come from the project "
                + settings.projectRoot()
                + ", which is not trusted. Review its settings, then run: toolhost trust");
      }
      throw e;
    }
  }

  private static boolean awaitsTrust(String name, Settings settings) {
    for (String server : settings.trust().waitingServers()) {
      if (McpOrigin.normalize(name).startsWith(new McpOrigin(server, "").fullName())) {
        return true;
      }
    }
    return false;
  }
}
