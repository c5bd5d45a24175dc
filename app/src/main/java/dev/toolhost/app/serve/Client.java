package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.runtime.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One client's conversation: its session, its open requests, and our open questions to it. */
final class Client {
  private final Session session;
  private final boolean shared;
  private final Map<JsonNode, Incoming> open = new HashMap<>();
  private final Map<String, CompletableFuture<Message>> questions = new ConcurrentHashMap<>();
  private final AtomicLong lastQuestion = new AtomicLong();
  private final Watch watch = new Watch();
  private volatile Terms terms = Terms.UNSTATED;
  private volatile boolean deaf;
  private volatile boolean closed;
  private int unfinished;

  /**
   * Begins a conversation.
   *
   * @param shared other clients, which cannot be told from this one, use the same session
   */
  Client(Session session, boolean shared) {
    this.session = session;
    this.shared = shared;
  }

  Session session() {
    return session;
  }

  boolean isShared() {
    return shared;
  }

  /** What a legacy client has said of itself. */
  Terms terms() {
    return terms;
  }

  void settle(Terms agreed) {
    terms = agreed;
  }

  /** What a legacy client hears outside its requests. */
  Watch watch() {
    return watch;
  }

  /** False if an open request already has this id. */
  synchronized boolean admit(Incoming request) {
    boolean isNew = open.putIfAbsent(request.id(), request) == null;
    unfinished += isNew ? 1 : 0;
    return isNew;
  }

  synchronized void release(Incoming request) {
    open.remove(request.id());
  }

  /** A request's ending has been handed to its channel. */
  synchronized void finished() {
    unfinished--;
    notifyAll();
  }

  /** Returns when every request has ended, or none has for this long. */
  synchronized void awaitAnswers(Duration silence) throws InterruptedException {
    long deadline = System.nanoTime() + silence.toNanos();
    while (unfinished > 0 && deadline - System.nanoTime() > 0) {
      int before = unfinished;
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      if (unfinished < before) {
        deadline = System.nanoTime() + silence.toNanos();
      }
    }
  }

  void cancel(JsonNode id) {
    Incoming request;
    synchronized (this) {
      request = open.get(id);
    }
    if (request != null) {
      request.cancel();
    }
  }

  /** Puts a question to a legacy client, as part of one of its requests, and waits. */
  JsonNode ask(Caller.Question question, Incoming during, Duration patience)
      throws ToolException, InterruptedException {
    String id = "toolhost-" + lastQuestion.incrementAndGet();
    ObjectNode params =
        question.params() instanceof ObjectNode given ? given.deepCopy() : Json.object();
    if (params.path("mode").asText().equals("url") && !params.has("elicitationId")) {
      params.put("elicitationId", id);
    }
    CompletableFuture<Message> pending = new CompletableFuture<>();
    questions.put(id, pending);
    try {
      if (deaf || !during.send(new Message.Request(new TextNode(id), question.method(), params))) {
        throw new ToolException("The client cannot be reached for " + question.method() + ".");
      }
      Message reply = pending.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      if (reply instanceof Message.Response response) {
        return response.result();
      }
      String reason =
          reply instanceof Message.ErrorResponse failure
              ? failure.error().message()
              : "The reply is unreadable.";
      throw new ToolException("The client did not answer " + question.method() + ". " + reason);
    } catch (InterruptedException e) {
      withdraw(id, during);
      throw e;
    } catch (ExecutionException | TimeoutException e) {
      withdraw(id, during);
      throw new ToolException(
          ErrorKind.TIMEOUT, "The client did not answer " + question.method() + " in time.", e);
    } finally {
      questions.remove(id);
    }
  }

  private void withdraw(String id, Incoming during) {
    Message cancelled =
        new Message.Notification("notifications/cancelled", Json.object().put("requestId", id));
    if (!during.send(cancelled)) {
      watch.send(cancelled);
    }
  }

  void replied(@Nullable JsonNode id, Message reply) {
    CompletableFuture<Message> pending = id == null ? null : questions.get(id.asText());
    if (pending != null) {
      pending.complete(reply);
    }
  }

  /** Cancels the calls that are running, and ends what the session owns. */
  void close() {
    closed = true;
    session.close();
  }

  /** Whether it is too late for a request that was waiting its turn. */
  boolean isClosed() {
    return closed;
  }

  boolean hasHungUp() {
    return deaf;
  }

  /** The client will say no more, so no question can be answered. */
  void hungUp() {
    deaf = true;
    Message gone =
        new Message.ErrorResponse(
            null, new RpcError(RpcError.INTERNAL_ERROR, "It has disconnected."));
    questions.values().forEach(pending -> pending.complete(gone));
  }
}
