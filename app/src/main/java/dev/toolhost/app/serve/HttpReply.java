package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.toolhost.api.Tool;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP response: plain JSON if the answer comes first and soon, and otherwise an event stream.
 * Only the thread in {@link #deliver} writes, so a slow client holds up nobody else.
 */
final class HttpReply implements Channel {
  /** Also how soon a closed connection is noticed, since only a write reveals one. */
  private static final long KEEP_ALIVE_MILLIS = 1_000;

  /** The JDK keeps a buffer of twice a connection's largest write for as long as it is open. */
  private static final int LARGEST_WRITE = 16 << 10;

  static final int MAX_BACKLOG = 1_000;

  private record Item(@Nullable Message message, boolean isLast) {}

  private final HttpExchange exchange;
  private final boolean modern;
  private final boolean acceptsStream;
  private final BlockingQueue<Item> items = new LinkedBlockingQueue<>();
  private volatile boolean closed;

  HttpReply(HttpExchange exchange, boolean modern) {
    this.exchange = exchange;
    this.modern = modern;
    String accepted =
        String.join(",", exchange.getRequestHeaders().getOrDefault("Accept", List.of("*/*")));
    acceptsStream = accepted.contains(EventWriter.MEDIA_TYPE) || accepted.contains("*/*");
  }

  @Override
  public boolean send(Message message) {
    boolean hasRoom = message instanceof Message.Request || items.size() < MAX_BACKLOG;
    return !closed && hasRoom && acceptsStream && items.add(new Item(message, false));
  }

  @Override
  public void finish(@Nullable Message answer) {
    items.add(new Item(answer, true));
  }

  @Override
  public void verify(Tool<?, ?> tool, JsonNode arguments) throws RpcException {
    if (modern) {
      new MirroredHeaders(exchange.getRequestHeaders()).check(tool, arguments);
    }
  }

  /**
   * Returns when the response is complete, and throws if the client leaves before that.
   *
   * @param toRequest 202 is not for a request, so one that is cancelled gets an empty stream
   */
  void deliver(boolean toRequest) throws IOException, InterruptedException {
    try {
      Item first = items.poll(KEEP_ALIVE_MILLIS, TimeUnit.MILLISECONDS);
      if (first == null && !acceptsStream) {
        first = items.take();
      }
      if (first == null || !first.isLast() || (toRequest && first.message() == null)) {
        stream(first);
      } else if (first.message() == null) {
        exchange.sendResponseHeaders(202, -1);
      } else {
        Outlet.answer(first.message(), answer -> respond(exchange, statusOf(answer), answer));
      }
    } finally {
      closed = true;
    }
  }

  /** Like {@link #deliver}, for a response that is a stream from the start. */
  void deliverStream() throws IOException, InterruptedException {
    try {
      stream(null);
    } finally {
      closed = true;
    }
  }

  private void stream(@Nullable Item first) throws IOException, InterruptedException {
    exchange.getResponseHeaders().set("Content-Type", EventWriter.MEDIA_TYPE);
    exchange.getResponseHeaders().set("Cache-Control", "no-cache");
    exchange.getResponseHeaders().set("X-Accel-Buffering", "no");
    exchange.sendResponseHeaders(200, 0);
    EventWriter events = new EventWriter(exchange.getResponseBody());
    for (Item item = first; ; item = items.poll(KEEP_ALIVE_MILLIS, TimeUnit.MILLISECONDS)) {
      Message message = item == null ? null : item.message();
      boolean isLast = item != null && item.isLast();
      if (message == null) {
        events.keepAlive();
      } else if (isLast) {
        Outlet.answer(message, events::write);
      } else {
        events.write(message);
      }
      if (isLast) {
        return;
      }
    }
  }

  private int statusOf(Message answer) {
    if (!modern || !(answer instanceof Message.ErrorResponse failure)) {
      return 200;
    }
    if (failure.error().code() == RpcError.METHOD_NOT_FOUND) {
      return 404;
    }
    return McpErrors.isModern(failure.error()) ? 400 : 200;
  }

  static void respond(HttpExchange exchange, int status, Message message) throws IOException {
    byte[] body = message.toBytes();
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, body.length);
    for (int done = 0; done < body.length; done += LARGEST_WRITE) {
      exchange.getResponseBody().write(body, done, Math.min(LARGEST_WRITE, body.length - done));
    }
    // Closing first drains the request on Java 25, and a refused body may never arrive.
    exchange.getResponseBody().flush();
  }
}
