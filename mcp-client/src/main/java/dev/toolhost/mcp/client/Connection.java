package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.LogLevel;
import dev.toolhost.mcp.protocol.McpErrors;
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
final class Connection implements AutoCloseable {
  /** What outlasts a connection. Called on the transport's threads, so it must not block. */
  interface Owner {
    ServerConfig config();

    /** Takes a notification that belongs to no request. */
    void notified(Message.Notification notification);

    /** The connection will take no more requests. */
    void lost(Connection connection, ServerFailure why);
  }

  /** What the handshake found out. */
  record Terms(Revision revision, JsonNode capabilities) {
    static Terms proposed(Revision revision) {
      return new Terms(revision, Json.object());
    }
  }

  private final Transport transport;
  private final Owner owner;
  private final ServerLog log;
  private final JsonNode hostCapabilities;
  private final Executor threads;
  private final InFlight inFlight = new InFlight();
  private final OpenQuestions questions;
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
      ServerPool.Services services) {
    this.owner = owner;
    this.log = log;
    this.hostCapabilities = services.capabilities();
    this.threads = services.threads();
    this.questions = new OpenQuestions(threads, reply -> transport().post(reply));
    this.transport = transports.apply(new Router(this, inFlight, questions, owner, log));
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
    try {
      return send(request).await();
    } catch (RpcException e) {
      JsonNode data = e.error().data();
      // Without that list, the code is a legacy server's own.
      if (e.error().code() == McpErrors.UNSUPPORTED_VERSION
          && data != null
          && data.has("supported")) {
        expire(new Fault.Broken("no longer speaks the revision that it agreed to"));
      }
      throw e;
    } catch (ServerFailure e) {
      // A legacy server that has taken a modern one's place refuses every request this way.
      if (isModern() && e.fault() instanceof Fault.Refused refusal && refusal.status() == 400) {
        expire(refusal);
      }
      throw e;
    }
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
      JsonNode own = request.progressToken();
      meta.set(Meta.PROGRESS_TOKEN, own.isMissingNode() ? id : own);
      caller.logLevel().flatMap(LogLevel::find).ifPresent(level -> askForLogs(level, meta));
    }
    ObjectNode params = Json.object();
    params.setAll(request.params());
    if (!meta.isEmpty()) {
      params.set(Meta.FIELD, meta);
    }
    Exchange exchange = new Exchange(this, log, id, request);
    if (request.mayWrite()) {
      transport.expectUnsavedChanges();
    }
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
    closeIfSpent();
  }

  /** Closes a connection that takes no more requests, once it has none in flight. */
  private void closeIfSpent() {
    if (!isUsable() && ending == null && inFlight.isEmpty()) {
      threads.execute(this::close);
    }
  }

  /** The transport has ended by itself, and has nothing left to close. */
  void ended(Fault fault) {
    end(fault);
    closed = true;
  }

  /** Fails every request in flight. */
  private void end(Fault fault) {
    if (ending == null) {
      ending = fault;
    }
    retire(fault);
    for (Exchange exchange : inFlight.endAll()) {
      exchange.end(fault);
    }
    questions.withdrawAll();
  }

  /** Takes no more requests, and closes once those in flight have finished. */
  void expire(Fault fault) {
    retire(fault);
    closeIfSpent();
  }

  private void retire(Fault fault) {
    if (!retired.getAndSet(true)) {
      owner.lost(this, log.failure(fault));
    }
  }

  @Override
  public void close() {
    end(new Fault.Broken("was stopped before answering"));
    transport.close();
    closed = true;
  }
}
