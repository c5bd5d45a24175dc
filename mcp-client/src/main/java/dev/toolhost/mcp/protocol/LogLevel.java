package dev.toolhost.mcp.protocol;

import java.util.Locale;
import java.util.Optional;

/** The severity of an MCP log message, least severe first. */
public enum LogLevel {
  DEBUG,
  INFO,
  NOTICE,
  WARNING,
  ERROR,
  CRITICAL,
  ALERT,
  EMERGENCY;

  public static Optional<LogLevel> find(String key) {
    for (LogLevel level : values()) {
      if (level.key().equals(key)) {
        return Optional.of(level);
      }
    }
    return Optional.empty();
  }

  /** The spelling on the wire. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isAtLeast(LogLevel other) {
    return compareTo(other) >= 0;
  }
}
