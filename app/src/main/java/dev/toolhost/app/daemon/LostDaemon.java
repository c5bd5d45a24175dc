package dev.toolhost.app.daemon;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import java.io.IOException;

/** Reports a daemon that went away in the middle of a command. */
public final class LostDaemon {
  private LostDaemon() {}

  /** Prints the failure in the format that the command line asks for, and gives the exit code. */
  public static int report(Invocation invocation, IOException cause) {
    return Intercepted.cli(
            (command, options, context) -> {
              throw failure(cause);
            })
        .run(invocation);
  }

  static ToolException failure(IOException cause) {
    return new ToolException(
        ErrorKind.UNAVAILABLE,
        "The daemon ended during this call. The call may have taken effect, so it was not repeated."
            + " Check, and run it again if need be.",
        cause);
  }
}
