package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.LogLevel;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.mcp.transport.Fault;
import dev.toolhost.mcp.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One conversation with a server, in either era and over any transport. */
final class Connection implements Transport.Receiver, AutoCloseable {
  /** What outlasts a connection. Called on the transport's threads, so it must not block. */
  interface Owner {
    ServerConfig config();

    /** Takes a notification that belongs to no request. */
    void notified(Message.Notification notification);

    /** The connection will take no more requests. */
    void lost(Connection connection, ServerFailure why);
  }

  /** What the handshake found out. */
  record Terms(
      Revision revision,
      JsonNode capabilities,
      JsonNode serverInfo,
      @Nullable String instructions) {
    static Terms proposed(Revision revision) {
      return new Terms(revision, Json.object(), Json.object(), null);
    }
  }

  private final Transport transport;
  private final Owner owner;
  private final ServerLog log;
  private final JsonNode hostCapabilities;
  private final Executor threads;
  private final InFlight inFlight = new InFlight();
  private final AtomicInteger lastId = new AtomicInteger();
  private final AtomicBoolean retired = new AtomicBoolean();
  private final CountDownLatch rootsSent = new CountDownLatch(1);
  private final AtomicReference<@Nullable LogLevel> logLevel = new AtomicReference<>();
  private volatile Terms terms = Terms.proposed(Revision.LATEST);
  private volatile @Nullable Fault ending;
  private volatile boolean closed;

  Connection(
      Function<Transport.Receiver, Transport> transports,
      Owner owner,
      ServerLog log,
      JsonNode hostCapabilities,
      Executor threads) {
    this.owner = owner;
    this.log = log;
    this.hostCapabilities = hostCapabilities;
    this.threads = threads;
    this.transport = transports.apply(this);
  }

  Transport transport() {
    return transport;
  }

  Terms terms() {
    return terms;
  }

  void settle(Terms agreed) {
    terms = agreed;
  }

  boolean isModern() {
    return terms.revision().isModern();
  }

  boolean isUsable() {
    return !retired.get();
  }

  boolean isClosed() {
    return closed;
  }

  CountDownLatch rootsSent() {
    return rootsSent;
  }

  /** What we tell the server that we can do, on behalf of one caller or of the whole host. */
  ObjectNode capabilities(@Nullable Caller caller) {
    JsonNode offered = caller == null ? hostCapabilities : caller.capabilities();
    ObjectNode declared = Json.object();
    for (String key : List.of("elicitation", "sampling")) {
      if (offered.has(key)) {
        declared.set(key, offered.path(key));
      }
    }
    if (owner.config().roots() != null) {
      declared.set("roots", isModern() ? Json.object() : Json.object().put("listChanged", true));
    }
    return declared;
  }

  JsonNode request(Outgoing request) throws ToolException, InterruptedException {
    return send(request).await();
  }

  Exchange send(Outgoing request) {
    JsonNode id = JsonNodeFactory.instance.numberNode(lastId.incrementAndGet());
    Caller caller = request.caller();
    ObjectNode meta = Json.object();
    if (isModern()) {
      meta.put(Meta.PROTOCOL_VERSION, terms.revision().id());
      meta.set(Meta.CLIENT_INFO, Meta.implementation());
      meta.set(Meta.CLIENT_CAPABILITIES, capabilities(caller));
    }
    if (caller != null) {
      // Asked for even if nobody watches, because progress holds off the idle timeout.
      meta.set(Meta.PROGRESS_TOKEN, id);
      caller.logLevel().flatMap(LogLevel::find).ifPresent(level -> askForLogs(level, meta));
    }
    ObjectNode params = Json.object();
    params.setAll(request.params());
    if (!meta.isEmpty()) {
      params.set(Meta.FIELD, meta);
    }
    Exchange exchange = new Exchange(this, id, request);
    if (inFlight.add(exchange)) {
      transport.request(new Message.Request(id, request.method(), params), request.headers());
    } else {
      Fault fault = Objects.requireNonNull(ending);
      boolean wasLost = fault instanceof Fault.Exited || fault instanceof Fault.Broken;
      exchange.end(wasLost ? new Fault.Undelivered(fault.clause()) : fault);
    }
    return exchange;
  }

  /** A legacy server has one level for all callers, so it only ever gets more verbose. */
  private void askForLogs(LogLevel level, ObjectNode meta) {
    if (isModern()) {
      meta.put(Meta.LOG_LEVEL, level.key());
      return;
    }
    LogLevel current = logLevel.get();
    if (terms.capabilities().has("logging")
        && (current == null || !level.isAtLeast(current))
        && logLevel.compareAndSet(current, level)) {
      tell("logging/setLevel", Json.object().put("level", level.key()));
    }
  }

  /** Sends a request whose answer does not matter. */
  void tell(String method, ObjectNode params) {
    JsonNode id = JsonNodeFactory.instance.numberNode(lastId.incrementAndGet());
    transport.request(new Message.Request(id, method, params), Map.of());
  }

  /** Stops waiting for a request, and cancels it if it is unanswered. */
  void forget(Exchange exchange) {
    String method = exchange.request().method();
    boolean isHandshake = method.equals("initialize") || method.equals("server/discover");
    if (inFlight.cancel(exchange) && !transport.abandon(exchange.id()) && !isHandshake) {
      ObjectNode params = Json.object().put("reason", "The caller stopped waiting.");
      transport.post(
          new Message.Notification(
              "notifications/cancelled", params.set("requestId", exchange.id())));
    }
    if (!isUsable() && ending == null && inFlight.isEmpty()) {
      threads.execute(this::close);
    }
  }

  @Override
  public void received(Message message, @Nullable JsonNode during) {
    if (message instanceof Message.Response response) {
      deliver(response.id(), message);
    } else if (message instanceof Message.Notification notification) {
      route(notification, during);
    } else if (message instanceof Message.Request request) {
      route(request, during);
    } else if (message instanceof Message.ErrorResponse failure) {
      deliverFailure(failure, during);
    } else if (message instanceof Message.Batch batch) {
      batch.messages().forEach(item -> received(item, during));
    } else {
      skip((Message.Invalid) message);
    }
  }

  private boolean deliver(JsonNode id, Message answer) {
    Exchange exchange = inFlight.answered(id);
    if (exchange != null) {
      exchange.end(answer);
    }
    return exchange != null;
  }

  /** An error without an id means that the server could not read a request. */
  private void deliverFailure(Message.ErrorResponse failure, @Nullable JsonNode during) {
    JsonNode id = failure.id() != null ? failure.id() : during;
    Exchange only = id == null ? inFlight.only() : null;
    boolean isUnread =
        failure.error().code() == RpcError.PARSE_ERROR
            || failure.error().code() == RpcError.INVALID_REQUEST;
    if (only != null && (isUnread || only.request().method().equals("server/discover"))) {
      id = only.id();
    }
    if (id == null || !deliver(id, failure)) {
      log.note("An error that no request waits for: " + failure.error().message());
    }
  }

  private void skip(Message.Invalid invalid) {
    JsonNode id = invalid.id();
    if (id == null || !invalid.isReply() || !deliver(id, invalid)) {
      log.output(invalid.excerpt().isEmpty() ? invalid.error().message() : invalid.excerpt());
    }
  }

  private void route(Message.Notification notification, @Nullable JsonNode during) {
    ObjectNode params = notification.params();
    switch (notification.method()) {
      case "notifications/progress" ->
          offer(inFlight.get(params.path(Meta.PROGRESS_TOKEN)), notification);
      case "notifications/message" -> {
        if (!offer(inFlight.owner(during), notification)) {
          record(params);
        }
      }
      case "notifications/subscriptions/acknowledged" -> {
        Exchange exchange =
            inFlight.get(during != null ? during : Meta.get(params, Meta.SUBSCRIPTION_ID));
        if (exchange != null) {
          exchange.acknowledge(params.path("notifications"));
        }
      }
      default -> owner.notified(notification);
    }
  }

  private void route(Message.Request request, @Nullable JsonNode during) {
    if (!Questions.needsCaller(request.method())) {
      transport.post(Questions.answerAlone(request, owner.config()));
      if (request.method().equals("roots/list")) {
        rootsSent.countDown();
      }
    } else if (!offer(inFlight.owner(during), request)) {
      String reason =
          "toolhost declined "
              + request.method()
              + ", because it cannot tell which caller it is for."
              + " It must arrive during a call, while no other caller has one running.";
      log.note(reason);
      transport.post(
          new Message.ErrorResponse(request.id(), new RpcError(RpcError.INVALID_REQUEST, reason)));
    }
  }

  private static boolean offer(@Nullable Exchange exchange, Message message) {
    return exchange != null && exchange.offer(message);
  }

  /** Puts a legacy server's question to a caller. The server gets a reply whatever happens. */
  void answer(Message.Request question, Caller caller) throws InterruptedException {
    Message reply =
        new Message.ErrorResponse(
            question.id(), new RpcError(RpcError.INTERNAL_ERROR, "The call was cancelled."));
    try {
      reply =
          new Message.Response(
              question.id(), Questions.answerOne(question, caller, owner.config()));
    } catch (ToolException e) {
      reply =
          new Message.ErrorResponse(
              question.id(), new RpcError(RpcError.INVALID_REQUEST, e.getMessage()));
    } finally {
      transport.post(reply);
    }
  }

  /** Keeps a log message that no caller gets. */
  void record(JsonNode message) {
    JsonNode data = message.path("data");
    log.note(
        "Log, "
            + message.path("level").asText()
            + ": "
            + (data.isValueNode() ? data.asText() : data.toString()));
  }

  JsonNode redacted(JsonNode json) {
    if (json.isTextual()) {
      return new TextNode(log.redact(json.asText()));
    }
    if (json instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(redacted(field.getValue())));
    } else if (json instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, redacted(array.get(i)));
      }
    }
    return json;
  }

  @Override
  public void failed(JsonNode requestId, Fault fault) {
    if (fault instanceof Fault.Undelivered) {
      retire(fault);
    }
    Exchange exchange = inFlight.answered(requestId);
    if (exchange != null) {
      exchange.end(fault);
    }
  }

  @Override
  public void ended(Fault fault) {
    if (ending == null) {
      ending = fault;
    }
    retire(fault);
    for (Exchange exchange : inFlight.endAll()) {
      exchange.end(fault);
    }
  }

  /** Takes no more requests, but lets those in flight finish. */
  void retire(Fault fault) {
    if (!retired.getAndSet(true)) {
      owner.lost(this, failure(fault));
    }
  }

  @Override
  public void close() {
    ended(new Fault.Broken("was stopped before answering"));
    transport.close();
    closed = true;
  }

  ServerFailure failure(Fault fault) {
    return ServerFailure.of(owner.config().name(), fault, log);
  }

  RpcException failure(Outgoing request, RpcError error) {
    JsonNode data = error.data() == null ? null : redacted(error.data());
    RpcError clean = new RpcError(error.code(), log.redact(error.message()), data);
    String details = data == null || data.isNull() ? "" : "\n" + Json.text(data);
    return new RpcException(
        clean,
        subject()
            + " answered "
            + request.method()
            + " with error "
            + error.code()
            + ": "
            + clean.message()
            + details);
  }

  ToolException unreadable(Outgoing request, Message.Invalid answer) {
    return new ToolException(
        subject()
            + " answered "
            + request.method()
            + " with something unreadable. "
            + answer.error().message());
  }

  ToolException timedOut(Outgoing request) {
    String key = request.caller() == null ? "startupTimeout" : "timeout";
    return new ToolException(
        ErrorKind.TIMEOUT,
        subject()
            + " gave no answer or progress for "
            + request.idle().toMillis()
            + " ms, so "
            + request.method()
            + " was cancelled. To wait longer, set \""
            + key
            + "\" (in milliseconds) in its entry.");
  }

  private String subject() {
    return "Server \"" + owner.config().name() + "\"";
  }
}
