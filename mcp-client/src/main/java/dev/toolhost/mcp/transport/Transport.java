package dev.toolhost.mcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.Revision;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A channel to one server. Sending never blocks; what comes of it goes to the receiver. */
public interface Transport extends AutoCloseable {
  /** Called on the transport's threads, so it must not block. */
  interface Receiver {
    /** Takes a message, with the id of the request whose stream carried it, if one did. */
    void received(Message message, @Nullable JsonNode during);

    /** This request will get no answer. */
    void failed(JsonNode requestId, Fault fault);

    /** Only a new connection can take more requests. Those in flight may still be answered. */
    void expired(Fault fault);

    /** No request will get an answer. */
    void ended(Fault fault);
  }

  /** Starts reading. */
  default void start() {}

  /** Sends a request, with extra headers where the transport has such a thing. */
  void request(Message.Request request, Map<String, String> headers);

  /** Sends a notification or a response. The latch opens once nothing later can overtake it. */
  CountDownLatch post(Message message);

  /** Stops waiting for an answer, and says whether that alone tells the server to cancel. */
  default boolean abandon(JsonNode requestId) {
    return false;
  }

  /** Names the legacy revision that {@code initialize} settled on. */
  default void agree(Revision revision) {}

  /** Starts taking what a legacy server says outside any request. */
  default void listen() {}

  /** Notes that the server may now hold changes that it has yet to save. */
  default void expectUnsavedChanges() {}

  /** Ends the channel, and the server too if it is our child. Safe to call twice. */
  @Override
  void close();
}
