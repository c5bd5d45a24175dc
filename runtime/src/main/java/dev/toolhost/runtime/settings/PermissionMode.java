package dev.toolhost.runtime.settings;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;

/** How much may run without asking. */
public enum PermissionMode {
  DEFAULT("default"),
  ACCEPT_EDITS("acceptEdits"),
  PLAN("plan"),
  DONT_ASK("dontAsk"),
  BYPASS_PERMISSIONS("bypassPermissions");

  private final String key;

  PermissionMode(String key) {
    this.key = key;
  }

  /** The spelling in settings and on the command line. */
  public String key() {
    return key;
  }

  /** Fails with {@link ErrorKind#USAGE}. */
  public static PermissionMode parse(String key) throws ToolException {
    for (PermissionMode mode : values()) {
      if (mode.key.equals(key)) {
        return mode;
      }
    }
    if (key.equals("manual")) {
      return DEFAULT;
    }
    throw new ToolException(
        ErrorKind.USAGE,
        "\""
            + key
            + "\" is not a permission mode. Use default, acceptEdits, plan, dontAsk or bypassPermissions.");
  }
}
