package dev.toolhost.mcp.client;

import dev.toolhost.api.ProcessStarter;
import java.util.function.UnaryOperator;

/** One host's hold on a pooled server, with the services that the host lends it. */
final class Lease {
  private final Server server;
  private final ProcessStarter starter;
  private final UnaryOperator<String> redact;
  private final ServerListener listener;

  /** The listener is called on a server's own threads, so it must not block. */
  Lease(
      Server server,
      ProcessStarter starter,
      UnaryOperator<String> redact,
      ServerListener listener) {
    this.server = server;
    this.starter = starter;
    this.redact = redact;
    this.listener = listener;
  }

  Server server() {
    return server;
  }

  ProcessStarter starter() {
    return starter;
  }

  UnaryOperator<String> redact() {
    return redact;
  }

  ServerListener listener() {
    return listener;
  }
}
