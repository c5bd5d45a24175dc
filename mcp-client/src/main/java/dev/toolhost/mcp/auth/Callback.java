package dev.toolhost.mcp.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.util.MultivaluedMapUtils;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Listens on loopback for the browser to come back from one login. */
final class Callback implements AutoCloseable {
  private static final String PATH = "/callback";

  private final HttpServer server;
  private final State state = new State();
  private final BlockingQueue<Map<String, List<String>>> answer = new ArrayBlockingQueue<>(1);

  /** Port 0 is any free one. */
  Callback(int port, Executor threads) throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
    server.setExecutor(threads);
    server.createContext(PATH, this::handle);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  URI uri(String host) {
    return URI.create("http://" + host + ":" + port() + PATH);
  }

  State state() {
    return state;
  }

  /** The query that the browser came back with. */
  Map<String, List<String>> await(Duration patience) throws ToolException, InterruptedException {
    Map<String, List<String>> query = answer.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
    if (query == null) {
      throw new ToolException(
          ErrorKind.TIMEOUT,
          "Nobody finished the login within " + patience.toMinutes() + " minutes.");
    }
    return query;
  }

  /** A request with another state is not from this login, and cannot end it. */
  private void handle(HttpExchange exchange) throws IOException {
    Map<String, List<String>> query =
        URLUtils.parseParameters(exchange.getRequestURI().getRawQuery());
    boolean isOurs = state.getValue().equals(MultivaluedMapUtils.getFirstValue(query, "state"));
    byte[] page =
        (isOurs
                ? "You can close this page and go back to toolhost.\n"
                : "This is not the login that toolhost is waiting for.\n")
            .getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().add("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(isOurs ? 200 : 400, page.length);
      exchange.getResponseBody().write(page);
    } finally {
      if (isOurs) {
        answer.offer(query);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
