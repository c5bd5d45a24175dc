package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Tool;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcException;
import org.jspecify.annotations.Nullable;

/** The way back to a client for one request, or for its announcements. Safe for many threads. */
interface Channel {
  /** Sends a notification or a request of ours. False if the client cannot get it. */
  boolean send(Message message);

  /** Ends the request with its answer, or with none if it was cancelled. Called once. */
  void finish(@Nullable Message answer);

  /** Throws if what came with the request, outside its body, contradicts the tool's arguments. */
  default void verify(Tool<?, ?> tool, JsonNode arguments) throws RpcException {}
}
