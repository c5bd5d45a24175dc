package dev.toolhost.app.serve;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Revision;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streamable HTTP for both eras, on one path. Each open request has a thread. */
final class HttpEndpoint implements HttpHandler {
  /** How long a server that is stopping waits for its last answers to be taken. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private final Dispatcher dispatcher;
  private final HttpGate gate;
  private final HttpSessions sessions;
  private final Semaphore places;
  private final int mostOpen;

  private HttpEndpoint(Dispatcher dispatcher, HttpGate gate, Limits limits) {
    this.dispatcher = dispatcher;
    this.gate = gate;
    this.sessions = new HttpSessions(dispatcher, limits);
    this.mostOpen = limits.openRequests();
    this.places = new Semaphore(mostOpen);
  }

  /** Serves until the thread is interrupted. */
  static void serve(
      Workspace workspace, String address, Options options, Limits limits, Consumer<String> notices)
      throws ToolException, InterruptedException {
    if (options.value("--session") != null) {
      throw Options.usage(
          "--session cannot go with --http, where each client has its own session.");
    }
    HttpGate gate = new HttpGate(address, options, workspace.host());
    HttpServer server;
    try {
      server = bind(gate.address());
    } catch (IOException e) {
      throw ToolException.cannot("listen on " + address, e);
    }
    int port = server.getAddress().getPort();
    Dispatcher dispatcher =
        new Dispatcher(
            workspace,
            options.has("--lazy"),
            limits,
            () -> LoopGuard.isDialling(workspace, url -> gate.isOwnUrl(url, port)),
            notices);
    HttpEndpoint endpoint = new HttpEndpoint(dispatcher, gate, limits);
    server.createContext("/", endpoint);
    server.setExecutor(dispatcher.threads());
    server.start();
    try {
      notices.accept(gate.describe(port));
      dispatcher.runUntil(new CountDownLatch(1), endpoint.sessions::expire);
    } catch (InterruptedException stopped) {
      endpoint.windUp();
    } finally {
      server.stop(0);
    }
  }

  /** Ends every stream and cancels every call, so that clients hear of it. */
  private void windUp() throws InterruptedException {
    dispatcher.endStreams();
    sessions.endAll();
    places.tryAcquire(mostOpen, LAST_WORDS.toMillis(), TimeUnit.MILLISECONDS);
  }

  static HttpServer bind(InetSocketAddress address) throws IOException {
    int connections = Limits.STANDARD.openRequests();
    // The JDK's server takes these only as properties. Without the first, each reply waits 40 ms.
    Map.of(
            "sun.net.httpserver.nodelay",
            "true",
            "sun.net.httpserver.maxReqTime",
            "120",
            "sun.net.httpserver.maxIdleConnections",
            Integer.toString(connections),
            "jdk.httpserver.maxConnections",
            Integer.toString(2 * connections))
        .forEach(System.getProperties()::putIfAbsent);
    return HttpServer.create(address, connections);
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    boolean hasPlace = places.tryAcquire();
    try (exchange) {
      try {
        gate.admit(exchange.getRequestHeaders());
        if (!hasPlace) {
          throw new HttpRefusal(
              503, "toolhost is at its limit of " + mostOpen + " open requests. Try again later.");
        }
        route(exchange);
      } catch (HttpRefusal refusal) {
        refuse(exchange, null, refusal);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      places.release(hasPlace ? 1 : 0);
    }
  }

  private void route(HttpExchange exchange) throws HttpRefusal, IOException, InterruptedException {
    if (!"/mcp".equals(exchange.getRequestURI().getPath())) {
      throw new HttpRefusal(404, "The MCP endpoint is /mcp.");
    }
    String method = exchange.getRequestMethod();
    String sessionId = exchange.getRequestHeaders().getFirst(McpHeaders.SESSION_ID);
    if (method.equals("POST")) {
      post(exchange);
      return;
    }
    if (sessionId == null || !(method.equals("GET") || method.equals("DELETE"))) {
      throw new HttpRefusal(
          405, "Use POST. GET and DELETE are for a session that initialize opened.");
    }
    revisionOf(exchange);
    try (HttpSessions.Held session = sessions.find(sessionId)) {
      if (method.equals("DELETE")) {
        sessions.end(session);
        exchange.sendResponseHeaders(200, -1);
        return;
      }
      HttpReply stream = new HttpReply(exchange, false);
      Channel replaced = session.client().watch().attach(stream);
      if (replaced != null) {
        replaced.finish(null);
      }
      stream.deliverStream();
    }
  }

  private void post(HttpExchange exchange) throws HttpRefusal, IOException, InterruptedException {
    Message message = read(exchange);
    Message.Request request = message instanceof Message.Request single ? single : null;
    try {
      if (message instanceof Message.Invalid invalid && !invalid.isReply()) {
        HttpReply.respond(exchange, 400, invalid);
      } else if (holdsModernRequest(message)) {
        serveModern(exchange, message);
      } else if (request != null && request.method().equals("initialize")) {
        try (HttpSessions.Held session = sessions.open()) {
          exchange.getResponseHeaders().set(McpHeaders.SESSION_ID, session.id());
          converse(exchange, message, session.client(), false);
        }
      } else if (revisionOf(exchange).isModern()) {
        serveModern(exchange, message);
      } else {
        try (HttpSessions.Held session =
            sessions.find(exchange.getRequestHeaders().getFirst(McpHeaders.SESSION_ID))) {
          converse(exchange, message, session.client(), false);
        }
      }
    } catch (ToolException e) {
      refuse(exchange, request, new HttpRefusal(400, Refusals.error(e)));
    } catch (HttpRefusal refusal) {
      refuse(exchange, request, refusal);
    }
  }

  /** In a legacy session's batch, one would run with its headers unchecked. */
  private static boolean holdsModernRequest(Message message) {
    return message instanceof Message.Batch batch
        ? batch.messages().stream().anyMatch(HttpEndpoint::holdsModernRequest)
        : message instanceof Message.Request request && Terms.areIn(request);
  }

  /** Throws for a version that is not spoken here. */
  private static Revision revisionOf(HttpExchange exchange) throws HttpRefusal {
    String version = exchange.getRequestHeaders().getFirst(McpHeaders.PROTOCOL_VERSION);
    return version == null
        ? Revision.V2025_03_26
        : Revision.find(version)
            .orElseThrow(() -> new HttpRefusal(400, Refusals.unsupportedVersion(version).error()));
  }

  private static Message read(HttpExchange exchange) throws HttpRefusal, IOException {
    Headers headers = exchange.getRequestHeaders();
    // A web page cannot send this type without the browser asking us first.
    if (!String.valueOf(headers.getFirst("Content-Type"))
        .toLowerCase(Locale.ROOT)
        .startsWith("application/json")) {
      throw new HttpRefusal(415, "Send Content-Type: application/json.");
    }
    String length = headers.getFirst("Content-Length");
    if (length != null && Long.parseLong(length) > Message.MAX_BYTES) {
      throw new HttpRefusal(
          413, "The body is larger than the limit of " + (Message.MAX_BYTES >> 20) + " MiB.");
    }
    return Message.read(exchange.getRequestBody());
  }

  /** Each request is a client of its own, since its id means nothing to any other. */
  private void serveModern(HttpExchange exchange, Message message)
      throws ToolException, HttpRefusal, IOException, InterruptedException {
    if (message instanceof Message.Notification) {
      // The revision defines none that needs acting on over HTTP.
      exchange.sendResponseHeaders(202, -1);
      return;
    }
    if (!(message instanceof Message.Request request)) {
      throw new HttpRefusal(
          400,
          "Revision " + Revision.LATEST.id() + " takes one request or notification at a time.");
    }
    Terms terms = new MirroredHeaders(exchange.getRequestHeaders()).check(request);
    try (HttpSessions.Held shared =
        sessions.sharedBy(terms.clientName(), exchange.getRequestURI().getRawQuery())) {
      Client client = new Client(shared.client().session(), true);
      try {
        converse(exchange, request, client, true);
      } finally {
        // A modern client cancels by closing the connection. An answered request ignores this.
        client.cancel(request.id());
      }
    }
  }

  private void converse(HttpExchange exchange, Message message, Client client, boolean modern)
      throws IOException, InterruptedException {
    HttpReply reply = new HttpReply(exchange, modern);
    dispatcher.receive(message, client, reply);
    reply.deliver(message instanceof Message.Request);
  }

  private static void refuse(
      HttpExchange exchange, Message.@Nullable Request request, HttpRefusal refusal)
      throws IOException {
    if (refusal.status() == 401) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer realm=\"toolhost\"");
    } else if (refusal.status() == 405) {
      exchange.getResponseHeaders().set("Allow", "POST");
    }
    HttpReply.respond(
        exchange,
        refusal.status(),
        new Message.ErrorResponse(request == null ? null : request.id(), refusal.error()));
  }
}
