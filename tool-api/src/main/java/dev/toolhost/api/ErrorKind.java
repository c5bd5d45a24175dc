package dev.toolhost.api;

import java.util.Locale;

/** Why a call failed, with the exit code that scripts see. */
public enum ErrorKind {
  FAILED(1),
  INTERNAL(1),
  USAGE(2),
  INVALID_INPUT(2),
  UNKNOWN_TOOL(2),
  DISABLED(2),
  DENIED(3),
  NEEDS_APPROVAL(3),
  SETTINGS(4),
  UNTRUSTED(4),
  UNAVAILABLE(5),
  TIMEOUT(124),
  CANCELLED(130);

  private final int exitCode;

  ErrorKind(int exitCode) {
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }

  /** The spelling in JSON, such as {@code invalid_input}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
