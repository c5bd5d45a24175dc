package dev.toolhost.runtime.call;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Objects;

/** Gives anything that a call can throw an error kind and a message without a stack trace. */
public final class Failures {
  private Failures() {}

  public static ToolException explain(String doer, Throwable thrown) {
    if (thrown instanceof ToolException expected) {
      return expected;
    }
    if (thrown instanceof InterruptedException) {
      return new ToolException(ErrorKind.CANCELLED, "The call was cancelled.");
    }
    if (thrown instanceof InvalidPathException path) {
      return ToolException.invalidInput("That is not a usable path: " + path.getReason() + ".");
    }
    if (thrown instanceof IOException io) {
      return ToolException.cannot("finish " + doer, io);
    }
    if (thrown instanceof UncheckedIOException io) {
      return explain(doer, Objects.requireNonNull(io.getCause()));
    }
    if (thrown instanceof OutOfMemoryError) {
      return new ToolException(doer + " ran out of memory. Ask for less at a time.");
    }
    StackTraceElement[] trace = thrown.getStackTrace();
    return new ToolException(
        ErrorKind.INTERNAL,
        doer + " failed unexpectedly: " + thrown + (trace.length == 0 ? "" : " in " + trace[0]),
        thrown);
  }
}
