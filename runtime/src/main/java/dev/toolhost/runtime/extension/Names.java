package dev.toolhost.runtime.extension;

import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolException;
import java.util.Set;

/** The names that a tool or prompt may have. Rules go by name, so none may borrow another's. */
record Names(Set<String> fixed) {
  String require(String name) throws ToolException {
    if (!name.matches("[A-Za-z0-9_][A-Za-z0-9_-]{0,63}")) {
      throw Declaration.fault(
          "The name \""
              + name
              + "\" must be 1 to 64 of A-Z, a-z, 0-9, _ and -, and not start with -.");
    }
    if (fixed.contains(name)) {
      throw Declaration.fault("The name " + name + " belongs to a built-in tool. Choose another.");
    }
    if (name.startsWith(McpOrigin.PREFIX)) {
      throw Declaration.fault(
          "Names that start with " + McpOrigin.PREFIX + " belong to MCP servers. Choose another.");
    }
    return name;
  }
}
