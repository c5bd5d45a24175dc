package dev.toolhost.mcp.client;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.auth.OAuth;
import dev.toolhost.mcp.transport.HttpAccess;
import dev.toolhost.mcp.transport.HttpSender;
import dev.toolhost.mcp.transport.OldSseTransport;
import dev.toolhost.mcp.transport.StreamableHttpTransport;
import dev.toolhost.mcp.transport.Transport;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** What a server with a URL needs: an HTTP client, transports and a login. */
final class RemoteServer implements AutoCloseable {
  private final String name;
  private final URI url;
  private final ExecutorService threads;
  private final HttpAccess http;
  private final HttpSender sender;
  private final @Nullable OAuth oauth;

  RemoteServer(ServerConfig config, Endpoint.Remote endpoint, ServerPool.Services services)
      throws ToolException {
    this.name = config.name();
    this.url = endpoint.url();
    this.threads = services.threads();
    this.http = new HttpAccess(config.environment());
    boolean hasOwnHeader =
        endpoint.headers().keySet().stream().anyMatch("Authorization"::equalsIgnoreCase);
    this.oauth =
        hasOwnHeader
            ? null
            : new OAuth(
                name,
                url,
                endpoint.oauth(),
                http,
                services.home().resolve("tokens"),
                services.files(),
                threads);
    this.sender = new HttpSender(http, endpoint.headers(), oauth);
  }

  Transport transport(boolean oldSse, Transport.Receiver receiver) {
    return oldSse
        ? new OldSseTransport(url, sender, threads, receiver)
        : new StreamableHttpTransport(url, sender, threads, receiver);
  }

  OAuth oauth() throws ToolException {
    if (oauth == null) {
      throw new ToolException(
          ErrorKind.USAGE,
          "Server \""
              + name
              + "\" has an Authorization header in its entry. Remove that to log in with OAuth.");
    }
    return oauth;
  }

  String redact(String text) {
    return oauth == null ? text : oauth.redact(text);
  }

  @Override
  public void close() {
    if (oauth != null) {
      oauth.close();
    }
    http.close();
  }
}
