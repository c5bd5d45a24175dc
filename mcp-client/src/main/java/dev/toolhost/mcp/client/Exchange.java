package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.toolhost.api.Caller;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.LogLevel;
import dev.toolhost.mcp.transport.Fault;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One request in flight. What the server says about it is handled on the thread that waits, so a
 * slow caller holds up nobody else.
 */
final class Exchange {
  private static final int MAX_BACKLOG = 10_000;

  private final Connection connection;
  private final ServerLog log;
  private final JsonNode id;
  private final Outgoing request;
  private final BlockingQueue<Object> inbox = new LinkedBlockingQueue<>();
  private final CountDownLatch acknowledged = new CountDownLatch(1);
  private volatile JsonNode acknowledgement = JsonNodeFactory.instance.missingNode();

  Exchange(Connection connection, ServerLog log, JsonNode id, Outgoing request) {
    this.log = log;
    this.connection = connection;
    this.id = id;
    this.request = request;
  }

  JsonNode id() {
    return id;
  }

  Outgoing request() {
    return request;
  }

  /** Takes a notification from the server, unless too many are waiting. */
  boolean offer(Message.Notification notification) {
    return inbox.size() < MAX_BACKLOG && inbox.add(notification);
  }

  boolean offer(OpenQuestions.Question question) {
    return inbox.size() < MAX_BACKLOG && inbox.add(question);
  }

  /** Takes the answer. */
  void end(Message answer) {
    inbox.add(answer);
    acknowledged.countDown();
  }

  void end(Fault fault) {
    inbox.add(fault);
    acknowledged.countDown();
  }

  void acknowledge(JsonNode filter) {
    acknowledgement = filter;
    acknowledged.countDown();
  }

  /** What a {@code subscriptions/listen} was granted; a missing node if it was not, in time. */
  JsonNode awaitAcknowledgement(Duration limit) throws InterruptedException {
    acknowledged.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    return acknowledgement;
  }

  /** The result. A timeout or an interrupt cancels the request. */
  JsonNode await() throws ToolException, InterruptedException {
    try {
      JsonNode result = poll(request.idle());
      if (result == null) {
        throw timedOut();
      }
      return result;
    } finally {
      connection.forget(this);
      for (Object event = inbox.poll(); event != null; event = inbox.poll()) {
        if (event instanceof OpenQuestions.Question unasked) {
          unasked.abandon();
        }
      }
    }
  }

  /** The result, or null after this long without progress, when the request stays in flight. */
  @Nullable JsonNode poll(Duration idle) throws ToolException, InterruptedException {
    long deadline = System.nanoTime() + idle.toNanos();
    while (true) {
      Object event = inbox.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (event == null) {
        return null;
      }
      if (event instanceof Message.Response response) {
        return response.result();
      }
      if (event instanceof Message.Notification notification
          && notification.method().equals("notifications/message")) {
        passOnLog(notification.params());
      } else {
        handle(event);
        deadline = System.nanoTime() + idle.toNanos();
      }
    }
  }

  private void handle(Object event) throws ToolException, InterruptedException {
    if (event instanceof Message.Notification progress) {
      passOnProgress(progress.params());
    } else if (event instanceof OpenQuestions.Question question) {
      question.ask();
    } else if (event instanceof Message.ErrorResponse failure) {
      throw refusal(failure.error());
    } else if (event instanceof Message.Invalid invalid) {
      throw new ToolException(answered() + "something unreadable. " + invalid.error().message());
    } else {
      throw log.failure((Fault) event);
    }
  }

  private void passOnProgress(JsonNode params) {
    if (caller().wantsProgress()) {
      JsonNode total = params.path("total");
      caller()
          .progress(
              params.path("progress").asDouble(),
              total.isNumber() ? total.asDouble() : null,
              params.path("message").isTextual()
                  ? log.redact(params.path("message").asText())
                  : null);
    }
  }

  private void passOnLog(JsonNode params) {
    Optional<LogLevel> wanted = caller().logLevel().flatMap(LogLevel::find);
    LogLevel level = LogLevel.find(params.path("level").asText()).orElse(LogLevel.INFO);
    if (wanted.isPresent() && level.isAtLeast(wanted.get())) {
      caller().log(log.redact(params));
    } else {
      log.message(params);
    }
  }

  private RpcException refusal(RpcError error) {
    JsonNode data = error.data() == null ? null : log.redact(error.data());
    RpcError clean = new RpcError(error.code(), log.redact(error.message()), data);
    String details = data == null || data.isNull() ? "" : "\n" + Json.text(data);
    return new RpcException(
        clean, answered() + "error " + error.code() + ": " + clean.message() + details);
  }

  private String answered() {
    return log.subject() + " answered " + request.method() + " with ";
  }

  private ToolException timedOut() {
    String key = request.caller() == null ? "startupTimeout" : "timeout";
    String silence = " gave no answer or progress for " + request.idle().toMillis() + " ms";
    String advice = "To wait longer, set \"" + key + "\" (in milliseconds) in its entry.";
    return new ToolException(
        ErrorKind.TIMEOUT,
        log.subject()
            + silence
            + ", so "
            + request.method()
            + " was cancelled. "
            + advice
            + log.lastWords());
  }

  private Caller caller() {
    return Objects.requireNonNullElse(request.caller(), Caller.NOBODY);
  }
}
