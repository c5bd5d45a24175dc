package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ProcessStarter;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Where a configured server is. */
sealed interface Endpoint {
  /** A program to start, and how long it may take to leave where its entry says. */
  record Local(ProcessStarter.Spec spec, Optional<Duration> exitGrace) implements Endpoint {}

  /**
   * A URL.
   *
   * @param oldSse it is known to use the HTTP+SSE transport of 2024-11-05
   * @param oauth the entry's {@code oauth} object, or a missing node
   */
  record Remote(URI url, boolean oldSse, Map<String, String> headers, JsonNode oauth)
      implements Endpoint {}

  /** Nowhere: the server is disabled, or its entry is wrong. */
  record Off(ErrorKind kind, String reason) implements Endpoint {}
}
