package dev.toolhost.mcp.transport;

import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.net.ConnectException;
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
  private final FutureTask<HttpClient> client;
  private final AtomicBoolean made = new AtomicBoolean();

  /** Honours the environment's proxy variables. */
  public HttpAccess(Map<String, String> environment) {
    this.client =
        new FutureTask<>(
            () ->
                HttpClient.newBuilder()
                    // An offer to upgrade to HTTP/2 makes some servers drop the request's body.
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT_TIME)
                    .proxy(new EnvironmentProxies(environment))
                    .build());
  }

  public <T> HttpResponse<T> send(HttpRequest request, HttpResponse.BodyHandler<T> body)
      throws IOException, InterruptedException {
    if (!made.getAndSet(true)) {
      new Thread(threads, client).start();
    }
    try {
      return client.get().send(request, body);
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
