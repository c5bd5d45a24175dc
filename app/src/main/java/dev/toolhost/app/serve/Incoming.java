package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.Meta;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A client's request from its arrival to its one ending: an answer, or a cancellation. */
final class Incoming {
  private static final Set<String> CACHEABLE =
      Set.of(
          "server/discover",
          "tools/list",
          "prompts/list",
          "resources/list",
          "resources/templates/list",
          "resources/read");

  private final Message.Request request;
  private final Client client;
  private final Terms terms;
  private final Channel channel;
  private boolean ended;
  private boolean cancelled;
  private @Nullable Runnable onCancel;

  Incoming(Message.Request request, Client client, Terms terms, Channel channel) {
    this.request = request;
    this.client = client;
    this.terms = terms;
    this.channel = channel;
  }

  JsonNode id() {
    return request.id();
  }

  String method() {
    return request.method();
  }

  ObjectNode params() {
    return request.params();
  }

  ObjectNode arguments() throws RpcException {
    return Refusals.optionalObject(params(), "arguments");
  }

  Client client() {
    return client;
  }

  Terms terms() {
    return terms;
  }

  Channel channel() {
    return channel;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  boolean send(Message message) {
    return !hasEnded() && channel.send(message);
  }

  /** Answers with a result, which this takes over and completes for the client's era. */
  void answer(ObjectNode result) {
    if (terms.isModern()) {
      if (!result.has("resultType")) {
        result.put("resultType", "complete");
        if (CACHEABLE.contains(method())) {
          // Settings and servers can change at any moment.
          result.put("ttlMs", 0).put("cacheScope", "private");
        }
      }
      result.withObjectProperty(Meta.FIELD).set(Meta.SERVER_INFO, Meta.implementation());
    } else if (result.path(Meta.FIELD) instanceof ObjectNode meta) {
      meta.remove(Meta.SERVER_INFO);
    }
    end(new Message.Response(id(), result));
  }

  void fail(RpcError error) {
    end(new Message.ErrorResponse(id(), error));
  }

  /** Stops the work. The client gets no answer. */
  void cancel() {
    Runnable action;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      cancelled = true;
      action = onCancel;
    }
    if (action != null) {
      action.run();
    }
    client.release(this);
    channel.finish(null);
    client.finished();
  }

  /** Sets what stops the work, and runs it now if the request is already cancelled. */
  void onCancel(Runnable action) {
    synchronized (this) {
      onCancel = action;
      if (!cancelled) {
        return;
      }
    }
    action.run();
  }

  private void end(Message answer) {
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
    }
    // Released first: the client may use the id again as soon as it has the answer.
    client.release(this);
    try {
      channel.finish(answer);
    } finally {
      client.finished();
    }
  }
}
