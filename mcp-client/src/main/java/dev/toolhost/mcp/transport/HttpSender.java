package dev.toolhost.mcp.transport;

import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Sends one server's HTTP requests with its credentials, and repeats only what cannot have run. */
public final class HttpSender {
  /**
   * A request.
   *
   * @param harmless running it twice changes nothing
   */
  record Spec(
      String method,
      URI url,
      Map<String, String> headers,
      HttpRequest.BodyPublisher body,
      boolean harmless) {
    static Spec get(URI url, Map<String, String> headers) {
      return new Spec("GET", url, headers, HttpRequest.BodyPublishers.noBody(), true);
    }

    static Spec delete(URI url, Map<String, String> headers) {
      return new Spec("DELETE", url, headers, HttpRequest.BodyPublishers.noBody(), false);
    }

    static Spec post(URI url, Map<String, String> headers, Message message) {
      Map<String, String> all = new HashMap<>(headers);
      all.put("Content-Type", "application/json");
      boolean harmless =
          message instanceof Message.Request request
              && (request.method().endsWith("/list") || GREETINGS.contains(request.method()));
      return new Spec(
          "POST", url, all, HttpRequest.BodyPublishers.ofByteArray(message.toBytes()), harmless);
    }
  }

  /** Where redirects led the last harmless POST to a URL. */
  private record Move(URI from, URI to) {}

  private static final Set<String> GREETINGS = Set.of("server/discover", "initialize");
  private static final int MAX_RETRIES = 3;
  private static final int MAX_REDIRECTS = 5;
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;
  private static final Set<String> SET_BY_CLIENT =
      Set.of("connection", "content-length", "expect", "host", "upgrade");

  private final HttpAccess http;
  private final Map<String, String> configured;
  private final @Nullable Credentials credentials;
  private volatile @Nullable Move move;

  /** Without credentials, a refusal is an ordinary HTTP error. */
  public HttpSender(
      HttpAccess http, Map<String, String> configuredHeaders, @Nullable Credentials credentials) {
    this.http = http;
    this.configured = configuredHeaders;
    this.credentials = credentials;
  }

  /** Returns once the headers have come. The caller closes the reply. */
  HttpReply send(Spec spec) throws FaultException, InterruptedException {
    if (credentials == null) {
      return follow(spec, null);
    }
    try {
      for (boolean isRetry = false; ; isRetry = true) {
        String authorization = credentials.authorization().orElse(null);
        HttpReply reply = follow(spec, authorization);
        Fault.Unauthorized refusal = reply.asUnauthorized();
        if (refusal == null) {
          return reply;
        }
        reply.close();
        credentials.refused(refusal);
        if (isRetry || !credentials.renew(authorization, refusal)) {
          throw new FaultException(refusal);
        }
      }
    } catch (ToolException e) {
      throw new FaultException(new Fault.Broken("could not be authorized. " + e.getMessage()));
    }
  }

  /**
   * Stays within the origin, so no credential goes elsewhere. Only 307 and 308 promise that a
   * request did not run, so one that may do harm follows no other redirect: it goes straight to
   * where the greeting was led.
   */
  private HttpReply follow(Spec spec, @Nullable String authorization)
      throws FaultException, InterruptedException {
    Move known = spec.harmless() ? null : move;
    URI url = known != null && known.from().equals(spec.url()) ? known.to() : spec.url();
    for (int redirects = 0; ; redirects++) {
      HttpReply reply = retry(build(spec, url, authorization), spec.harmless());
      Optional<String> location = reply.header("Location");
      if (reply.status() / 100 != 3 || location.isEmpty()) {
        if (spec.harmless() && spec.method().equals("POST")) {
          move = new Move(spec.url(), url);
        }
        return reply;
      }
      reply.close();
      url =
          nextHop(
              url, location.get(), mayFollow(reply.status(), spec) && redirects < MAX_REDIRECTS);
    }
  }

  private static boolean mayFollow(int status, Spec spec) {
    return status == 307 || status == 308 || (spec.harmless() && (status == 301 || status == 302));
  }

  private static URI nextHop(URI url, String location, boolean mayFollow) throws FaultException {
    URI target = resolve(url, location);
    if (!mayFollow || !HttpAccess.origin(target).equals(HttpAccess.origin(url))) {
      throw new FaultException(
          new Fault.Broken(
              "redirects to "
                  + HttpAccess.origin(target)
                  + target.getRawPath()
                  + ", which toolhost does not follow. If that is the server, make it the entry's \"url\""));
    }
    return target;
  }

  static URI resolve(URI base, String reference) throws FaultException {
    try {
      return HttpAccess.resolve(base, reference);
    } catch (IllegalArgumentException e) {
      throw new FaultException(new Fault.Broken("sent a malformed URL"));
    }
  }

  private HttpReply retry(HttpRequest request, boolean harmless)
      throws FaultException, InterruptedException {
    for (int retries = 0; ; retries++) {
      long pause = FIRST_PAUSE_MILLIS << retries;
      try {
        HttpReply reply = new HttpReply(http.send(request));
        pause = Math.max(pause, reply.retryAfter().toMillis());
        boolean isBusy =
            reply.status() == 429 || (harmless && reply.status() >= 502 && reply.status() <= 504);
        if (!isBusy || retries == MAX_RETRIES || pause > LONGEST_PAUSE_MILLIS) {
          return reply;
        }
        reply.close();
      } catch (IOException e) {
        requireRetryable(e, request.uri(), harmless, retries);
      }
      Thread.sleep(pause);
    }
  }

  private static void requireRetryable(IOException failure, URI url, boolean harmless, int retries)
      throws FaultException {
    boolean isHandshake = failure instanceof SSLHandshakeException;
    boolean neverSent =
        isHandshake
            || failure instanceof ConnectException
            || failure instanceof HttpConnectTimeoutException;
    if (retries == MAX_RETRIES || isHandshake || !(neverSent || harmless)) {
      String what =
          neverSent
              ? "cannot be reached at " + HttpAccess.origin(url)
              : "dropped the connection before answering";
      throw new FaultException(new Fault.Broken(what + ": " + HttpAccess.reason(failure)));
    }
  }

  private HttpRequest build(Spec spec, URI url, @Nullable String authorization) {
    HttpRequest.Builder request = HttpRequest.newBuilder(url).header("User-Agent", "toolhost");
    configured.forEach(
        (name, value) -> {
          if (!SET_BY_CLIENT.contains(name.toLowerCase(Locale.ROOT))) {
            request.setHeader(name, value);
          }
        });
    spec.headers().forEach(request::setHeader);
    if (authorization != null) {
      request.setHeader("Authorization", authorization);
    }
    return switch (spec.method()) {
      case "GET" -> request.GET().build();
      case "DELETE" -> request.DELETE().build();
      default -> request.POST(spec.body()).build();
    };
  }
}
