package dev.toolhost.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * Which records to show. A null part lets all through.
 *
 * @param tool a name in either spelling; a final {@code *} stands for the rest
 * @param since inclusive
 * @param until exclusive
 */
public record AuditFilter(
    @Nullable String tool,
    @Nullable Permission verdict,
    @Nullable String session,
    @Nullable Instant since,
    @Nullable Instant until) {
  boolean accepts(JsonNode record) {
    return acceptsTool(McpOrigin.normalize(record.path("tool").asText()))
        && (verdict == null || verdict.name().equalsIgnoreCase(record.path("verdict").asText()))
        && (session == null || session.equals(record.path("session").asText()))
        && acceptsTime(record.path("time").asText());
  }

  private boolean acceptsTool(String name) {
    if (tool == null) {
      return true;
    }
    return tool.endsWith("*")
        ? name.startsWith(McpOrigin.normalize(tool.substring(0, tool.length() - 1)))
        : name.equals(McpOrigin.normalize(tool));
  }

  private boolean acceptsTime(String time) {
    try {
      return (since == null || !Instant.parse(time).isBefore(since))
          && (until == null || Instant.parse(time).isBefore(until));
    } catch (DateTimeParseException e) {
      return false;
    }
  }
}
