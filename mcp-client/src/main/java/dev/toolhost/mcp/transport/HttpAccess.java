package dev.toolhost.mcp.transport;

import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** The JDK's HTTP client, made on first use. It follows no redirects. */
public final class HttpAccess implements AutoCloseable {
  private static final Duration CONNECT_TIME = Duration.ofSeconds(10);

  // The client's threads join this group, which is the only way to end them on Java 17. The JVM
  // delays its exit by 300 ms for one that is still running.
  private final ThreadGroup threads = new ThreadGroup("toolhost-http");
  private final EnvironmentProxies proxies;
  private final FutureTask<HttpClient> client;
  private final AtomicBoolean made = new AtomicBoolean();

  /** Honours the environment's proxy variables. */
  public HttpAccess(Map<String, String> environment) {
    this.proxies = new EnvironmentProxies(environment);
    this.client =
        new FutureTask<>(
            () ->
                HttpClient.newBuilder()
                    // An offer to upgrade to HTTP/2 makes some servers drop the request's body.
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT_TIME)
                    .proxy(proxies)
                    .build());
  }

  /** Returns once the headers have come. The caller closes the body. */
  public HttpResponse<InputStream> send(HttpRequest request)
      throws IOException, InterruptedException {
    InetSocketAddress proxy = proxies.addressFor(request.uri());
    if (proxy == null) {
      return exchange(request);
    }
    HttpResponse<InputStream> response;
    try {
      response = exchange(request);
    } catch (IOException e) {
      // The client has no exception class for a tunnel that the proxy refuses.
      boolean neverSent = e instanceof ConnectException || reason(e).startsWith("Tunnel failed");
      throw neverSent ? proxyFailure(proxy, reason(e)) : e;
    }
    if (response.statusCode() == 407) {
      if (response.body() != null) {
        response.body().close();
      }
      throw proxyFailure(
          proxy, "it wants a password, which toolhost cannot give for an MCP server");
    }
    return response;
  }

  private static ConnectException proxyFailure(InetSocketAddress proxy, String reason) {
    return new ConnectException(
        "the proxy at "
            + proxy.getHostString()
            + ":"
            + proxy.getPort()
            + " failed ("
            + reason
            + ")");
  }

  private HttpResponse<InputStream> exchange(HttpRequest request)
      throws IOException, InterruptedException {
    if (!made.getAndSet(true)) {
      new Thread(threads, client).start();
    }
    try {
      return client.get().send(request, HttpResponse.BodyHandlers.ofInputStream());
    } catch (ExecutionException e) {
      throw new IOException("no HTTP client could be made: " + e.getCause(), e);
    }
  }

  /** A network failure in words. Several of the client's exceptions have no message. */
  public static String reason(IOException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnresolvedAddressException) {
        return "no such host";
      }
    }
    return failure instanceof ConnectException && failure.getMessage() == null
        ? "connection refused"
        : ToolException.reason(failure);
  }

  /** Scheme, host and port: safe to show, where the path and query may hold a key. */
  public static String origin(URI url) {
    String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
    boolean usualPort = url.getPort() < 0 || url.getPort() == (scheme.equals("https") ? 443 : 80);
    return scheme
        + "://"
        + String.valueOf(url.getHost()).toLowerCase(Locale.ROOT)
        + (usualPort ? "" : ":" + url.getPort());
  }

  /**
   * Resolves a reference as RFC 3986 does, which {@link URI#resolve} fails to do for an empty path.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static URI resolve(URI base, String reference) {
    URI rooted = base.getRawPath().isEmpty() ? base.resolve("/") : base;
    return rooted.resolve(reference.startsWith("?") ? rooted.getRawPath() + reference : reference);
  }

  /** Judged by the name alone, with no lookup. */
  public static boolean isLoopback(URI url) {
    String host = String.valueOf(url.getHost()).toLowerCase(Locale.ROOT);
    return host.equals("localhost")
        || host.equals("[::1]")
        || host.matches("127(\\.[0-9]{1,3}){3}");
  }

  @Override
  public void close() {
    threads.interrupt();
  }
}
