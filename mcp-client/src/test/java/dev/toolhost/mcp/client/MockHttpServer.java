package dev.toolhost.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** {@link MockServer} on loopback: Streamable HTTP at /mcp, and the old HTTP+SSE at /sse. */
final class MockHttpServer implements AutoCloseable {
  /** A request as it arrived. */
  record Seen(String verb, String method, Headers headers, JsonNode body) {}

  /** Answers a request in the mock's place, and says whether it did. */
  interface Interceptor {
    boolean handle(Seen request, HttpExchange exchange) throws IOException;
  }

  final List<Seen> seen = new CopyOnWriteArrayList<>();
  final Set<String> sessions = ConcurrentHashMap.newKeySet();
  volatile Interceptor interceptor = (request, exchange) -> false;

  private final MockServer mock;
  private final boolean isModern;
  private final HttpServer http;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile Consumer<String> oldStream;

  MockHttpServer(String... options) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    mock = new MockServer(options);
    isModern = List.of(options).contains("era=modern");
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.setExecutor(threads);
    route("/", this::handle);
    http.start();
  }

  void route(String path, HttpHandler handler) {
    http.createContext(path, handler);
  }

  String url(String path) {
    return "http://127.0.0.1:" + http.getAddress().getPort() + path;
  }

  ObjectNode entry() {
    return Json.object().put("url", url("/mcp"));
  }

  List<Seen> seen(String method) {
    return seen.stream().filter(request -> request.method().equals(method)).toList();
  }

  /** Gives every request for a method this result or error, written with single quotes. */
  void answer(String method, String member) {
    interceptor =
        (request, exchange) -> request.method().equals(method) && answer(request, exchange, member);
  }

  static boolean answer(Seen request, HttpExchange exchange, String member) throws IOException {
    return reply(
        exchange, 200, MockServer.json("{'id':%s," + member + "}", request.body().path("id")));
  }

  void handle(HttpExchange exchange) throws IOException {
    String text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    JsonNode body = Json.parse(text);
    Seen request =
        new Seen(
            exchange.getRequestMethod(),
            body.path("method").asText(),
            exchange.getRequestHeaders(),
            body);
    seen.add(request);
    if (interceptor.handle(request, exchange)) {
      return;
    }
    switch (request.verb() + " " + exchange.getRequestURI().getPath()) {
      case "POST /mcp" -> post(request, text, exchange);
      case "GET /mcp" -> mock.announceTo(stream(exchange, ": open\n\n"));
      case "GET /sse" -> {
        synchronized (this) {
          oldStream = stream(exchange, "event: endpoint\r\ndata: /messages?session=1\r\n\r\n");
          mock.announceTo(oldStream);
        }
      }
      case "POST /messages" -> {
        reply(exchange, 202, "");
        mock.handle(text, oldStream());
      }
      default -> reply(exchange, 404, "");
    }
  }

  private synchronized Consumer<String> oldStream() {
    return oldStream;
  }

  private void post(Seen request, String text, HttpExchange exchange) throws IOException {
    String session = request.headers().getFirst("Mcp-Session-Id");
    if (request.method().equals("initialize")) {
      session = UUID.randomUUID().toString();
      sessions.add(session);
      exchange.getResponseHeaders().add("Mcp-Session-Id", session);
    }
    if (!isModern && (session == null || !sessions.contains(session))) {
      reply(exchange, session == null ? 400 : 404, "");
    } else if (request.method().isEmpty() || !request.body().has("id")) {
      mock.handle(text, line -> {});
      reply(exchange, 202, "");
    } else if (request.method().equals("tools/call")
        || request.method().equals("subscriptions/listen")) {
      mock.handle(text, stream(exchange, ""));
      if (request.method().equals("tools/call") && !text.contains("\"hang\"")) {
        exchange.close();
      }
    } else {
      StringBuilder answer = new StringBuilder();
      mock.handle(text, answer::append);
      reply(exchange, 200, answer.toString());
    }
  }

  /** Begins a stream of events, and returns what sends each one. */
  static Consumer<String> stream(HttpExchange exchange, String preamble) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    PrintStream out = new PrintStream(exchange.getResponseBody(), true, UTF_8);
    out.print(preamble);
    out.flush();
    return line -> out.print("data: " + line + "\n\n");
  }

  /** Returns true, as an interceptor that has answered does. */
  static boolean reply(HttpExchange exchange, int status, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
    return true;
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }
}
