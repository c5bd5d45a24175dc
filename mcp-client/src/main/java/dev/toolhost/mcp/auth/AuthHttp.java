package dev.toolhost.mcp.auth;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.transport.HttpAccess;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Small JSON requests to URLs that a server named, and so that are checked first. */
final class AuthHttp {
  /** A status, and the body's JSON; a missing node if it has none. */
  record Answer(int status, JsonNode json) {
    boolean isSuccess() {
      return status / 100 == 2 && json.isObject();
    }

    /** An OAuth error in words. */
    String problem() {
      String description = json.path("error_description").asText("");
      return json.path("error").asText("HTTP " + status)
          + (description.isEmpty() ? "" : " (" + description + ")");
    }
  }

  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_REDIRECTS = 3;

  private final HttpAccess http;
  private final boolean serverIsLocal;

  AuthHttp(HttpAccess http, URI server) {
    this.http = http;
    this.serverIsLocal = HttpAccess.isLoopback(server);
  }

  /** Accepts https, and this machine only on the word of a server that is itself on it. */
  URI checked(String url) throws ToolException {
    URI parsed;
    try {
      parsed = new URI(url);
    } catch (URISyntaxException e) {
      throw malformed();
    }
    if (!parsed.isAbsolute()) {
      throw malformed();
    }
    boolean isSecure = "https".equalsIgnoreCase(parsed.getScheme()) && parsed.getHost() != null;
    boolean isLocal = HttpAccess.isLoopback(parsed);
    if (isLocal
        ? !serverIsLocal || !(isSecure || "http".equalsIgnoreCase(parsed.getScheme()))
        : !isSecure) {
      throw failure(
          "OAuth will not use "
              + HttpAccess.origin(parsed)
              + ": it needs https, or localhost for a server on localhost.");
    }
    return parsed;
  }

  Answer get(String url) throws ToolException, InterruptedException {
    URI target = checked(url);
    for (int redirects = 0; ; redirects++) {
      HttpResponse<InputStream> response = send(HttpRequest.newBuilder(target));
      Answer answer = read(response);
      Optional<String> location = response.headers().firstValue("Location");
      if (answer.status() / 100 != 3 || location.isEmpty() || redirects == MAX_REDIRECTS) {
        return answer;
      }
      try {
        target = checked(HttpAccess.resolve(target, location.get()).toString());
      } catch (IllegalArgumentException e) {
        throw malformed();
      }
    }
  }

  /** Follows no redirect, since the body may hold a secret. */
  Answer post(String url, Map<String, List<String>> headers, String body)
      throws ToolException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(checked(url));
    headers.forEach((name, values) -> values.forEach(value -> request.header(name, value)));
    return read(send(request.POST(HttpRequest.BodyPublishers.ofString(body))));
  }

  private HttpResponse<InputStream> send(HttpRequest.Builder builder)
      throws ToolException, InterruptedException {
    HttpRequest request = builder.setHeader("Accept", "application/json").timeout(PATIENCE).build();
    try {
      return http.send(request);
    } catch (IOException e) {
      throw unreachable(request.uri(), e);
    }
  }

  private static Answer read(HttpResponse<InputStream> response) throws ToolException {
    InputStream body = response.body();
    // The request's timeout covers only the headers.
    CompletableFuture.delayedExecutor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> close(body));
    try (body) {
      byte[] bytes = body.readNBytes(MAX_BYTES);
      return new Answer(response.statusCode(), Json.parse(bytes, 0, bytes.length));
    } catch (JsonProcessingException notJson) {
      return new Answer(response.statusCode(), JsonNodeFactory.instance.missingNode());
    } catch (IOException e) {
      throw unreachable(response.uri(), e);
    }
  }

  private static void close(InputStream body) {
    try {
      body.close();
    } catch (IOException alreadyBroken) {
      // The reader reports it.
    }
  }

  private static ToolException malformed() {
    return failure(
        "A URL that the login needs is missing from the server's OAuth metadata, or malformed.");
  }

  private static ToolException unreachable(URI url, IOException cause) {
    return failure(
        "Cannot reach " + HttpAccess.origin(url) + ": " + HttpAccess.reason(cause) + ".");
  }

  static ToolException failure(String message) {
    return new ToolException(ErrorKind.UNAVAILABLE, message);
  }
}
