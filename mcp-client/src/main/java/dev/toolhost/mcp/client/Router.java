package dev.toolhost.mcp.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.transport.Fault;
import dev.toolhost.mcp.transport.Transport;
import org.jspecify.annotations.Nullable;

/** Sends each message that a server says to where it belongs. Never blocks. */
final class Router implements Transport.Receiver {
  private final Connection connection;
  private final InFlight inFlight;
  private final OpenQuestions questions;
  private final Connection.Owner owner;
  private final ServerLog log;

  Router(
      Connection connection,
      InFlight inFlight,
      OpenQuestions questions,
      Connection.Owner owner,
      ServerLog log) {
    this.questions = questions;
    this.connection = connection;
    this.inFlight = inFlight;
    this.owner = owner;
    this.log = log;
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
    if (id == null || !(invalid.isReply() || isEmptyReply(invalid)) || !deliver(id, invalid)) {
      log.output(invalid.excerpt().isEmpty() ? invalid.error().message() : invalid.excerpt());
    }
  }

  /** What a JavaScript server sends for a result that is undefined. */
  private static boolean isEmptyReply(Message.Invalid invalid) {
    try {
      JsonNode json = Json.parse(invalid.excerpt());
      return json.size() == 2 && json.has("jsonrpc");
    } catch (JsonProcessingException notJson) {
      return false;
    }
  }

  private void route(Message.Notification notification, @Nullable JsonNode during) {
    ObjectNode params = notification.params();
    switch (notification.method()) {
      case "notifications/progress" ->
          offer(inFlight.withProgressToken(params.path(Meta.PROGRESS_TOKEN)), notification);
      case "notifications/message" -> {
        if (!offer(inFlight.owner(during), notification)) {
          log.message(params);
        }
      }
      case "notifications/subscriptions/acknowledged" -> {
        Exchange exchange =
            inFlight.get(during != null ? during : Meta.get(params, Meta.SUBSCRIPTION_ID));
        if (exchange != null) {
          exchange.acknowledge(params.path("notifications"));
        }
      }
      case "notifications/cancelled" -> cancelled(params.path("requestId"));
      default -> owner.notified(notification);
    }
  }

  private void route(Message.Request request, @Nullable JsonNode during) {
    if (!Questions.needsCaller(request.method())) {
      connection.transport().post(Questions.answerAlone(request, owner.config()));
      if (request.method().equals("roots/list")) {
        connection.rootsSent().countDown();
      }
    } else if (!questions.offer(request, inFlight.owner(during), owner.config())) {
      String reason =
          "toolhost declined "
              + request.method()
              + ", because it cannot tell which caller it is for."
              + " It must arrive during a call, while no other caller has one running.";
      log.note(reason);
      connection
          .transport()
          .post(
              new Message.ErrorResponse(
                  request.id(), new RpcError(RpcError.INVALID_REQUEST, reason)));
    }
  }

  /** A legacy server cancels a request of its own, and a modern one our subscription. */
  private void cancelled(JsonNode id) {
    questions.withdraw(id);
    Exchange exchange = inFlight.get(id);
    if (exchange != null && exchange.request().isSubscription()) {
      failed(id, new Fault.Broken("ended the subscription"));
    }
  }

  private static boolean offer(@Nullable Exchange exchange, Message.Notification message) {
    return exchange != null && exchange.offer(message);
  }

  @Override
  public void failed(JsonNode requestId, Fault fault) {
    if (fault instanceof Fault.Undelivered) {
      connection.expire(fault);
    }
    Exchange exchange = inFlight.answered(requestId);
    if (exchange != null) {
      exchange.end(fault);
    }
  }

  @Override
  public void expired(Fault fault) {
    connection.expire(fault);
  }

  @Override
  public void ended(Fault fault) {
    connection.ended(fault);
  }
}
