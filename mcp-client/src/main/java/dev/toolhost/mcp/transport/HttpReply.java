package dev.toolhost.mcp.transport;

import dev.toolhost.mcp.jsonrpc.EventReader;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An HTTP response whose body is still to be read. Closing it from any thread ends a read. */
final class HttpReply implements AutoCloseable {
  private static final int MAX_EXCERPT = 300;

  private final HttpResponse<InputStream> response;

  HttpReply(HttpResponse<InputStream> response) {
    this.response = response;
  }

  int status() {
    return response.statusCode();
  }

  boolean isSuccess() {
    return status() / 100 == 2;
  }

  Optional<String> header(String name) {
    return response.headers().firstValue(name);
  }

  boolean isEventStream() {
    return isSuccess()
        && header("Content-Type")
            .orElse("")
            .toLowerCase(Locale.ROOT)
            .startsWith(EventWriter.MEDIA_TYPE);
  }

  EventReader events() {
    return new EventReader(response.body());
  }

  Message message() throws IOException {
    return Message.read(response.body());
  }

  Duration retryAfter() {
    String seconds = header("Retry-After").orElse("");
    return !seconds.isEmpty() && seconds.matches("[0-9]{1,9}")
        ? Duration.ofSeconds(Long.parseLong(seconds))
        : Duration.ZERO;
  }

  /** Null unless a login, or one with more scope, could change the answer. */
  Fault.@Nullable Unauthorized asUnauthorized() {
    List<String> challenges = response.headers().allValues("WWW-Authenticate");
    if (status() == 401) {
      return new Fault.Unauthorized(401, challenges, "needs a login");
    }
    return status() == 403 && String.join(",", challenges).contains("insufficient_scope")
        ? new Fault.Unauthorized(403, challenges, "needs a login that grants more scope")
        : null;
  }

  /** Describes this reply, whose body was not the answer that we wanted. */
  Fault.Refused refusal(Message body) {
    String said = "";
    if (body instanceof Message.ErrorResponse failure) {
      said = failure.error().message();
    } else if (body instanceof Message.Invalid other) {
      said = other.excerpt();
    }
    // A long page is left out whole, since a cut could leave half of a secret unredacted.
    said =
        said.length() > MAX_EXCERPT || said.startsWith("<")
            ? ""
            : said.strip().replaceAll("\\s+", " ");
    String what = isSuccess() ? " with no MCP message. Check the entry's \"url\"" : "";
    return new Fault.Refused(
        status(), "answered HTTP " + status() + (said.isEmpty() ? "" : " (" + said + ")") + what);
  }

  @Override
  public void close() {
    try {
      response.body().close();
    } catch (IOException alreadyBroken) {
      // Nothing more is wanted from it.
    }
  }
}
