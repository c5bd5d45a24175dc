package dev.toolhost.mcp.client;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.auth.Browser;
import dev.toolhost.mcp.transport.HttpAccess;
import dev.toolhost.mcp.transport.HttpSender;
import dev.toolhost.mcp.transport.OldSseTransport;
import dev.toolhost.mcp.transport.StreamableHttpTransport;
import dev.toolhost.mcp.transport.Transport;

/** What a server with a URL needs: an HTTP client, transports and a login. */
final class RemoteServer implements AutoCloseable {
  private final Endpoint.Remote endpoint;
  private final ServerPool.Services services;
  private final HttpAccess http;
  private final HttpSender sender;

  RemoteServer(ServerConfig config, Endpoint.Remote endpoint, ServerPool.Services services) {
    this.endpoint = endpoint;
    this.services = services;
    this.http = new HttpAccess(config.environment());
    this.sender = new HttpSender(http, endpoint.headers(), null);
  }

  Transport transport(boolean oldSse, Transport.Receiver receiver) {
    return oldSse
        ? new OldSseTransport(endpoint.url(), sender, services.threads(), receiver)
        : new StreamableHttpTransport(endpoint.url(), sender, services.threads(), receiver);
  }

  boolean needsChallenge() {
    return false;
  }

  @SuppressWarnings("DoNotCallSuggester")
  void login(Browser browser) throws ToolException, InterruptedException {
    throw new ToolException(
        ErrorKind.UNAVAILABLE, "OAuth is not available. Put a token in the entry's \"headers\".");
  }

  boolean logout() throws ToolException, InterruptedException {
    return false;
  }

  @Override
  public void close() {
    http.close();
  }
}
