package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One reading of a server's list, page by page. */
final class Pages {
  /** Sends a request, and waits for its result. */
  interface Requester {
    JsonNode request(Outgoing request) throws ToolException, InterruptedException;
  }

  private static final int MAX_PAGES = 1000;
  private static final int MAX_ITEMS = 200_000;
  private static final long DEFAULT_TTL_MILLIS = TimeUnit.DAYS.toMillis(1);
  private static final long MAX_TTL_MILLIS = TimeUnit.DAYS.toMillis(30);

  private final ListKind kind;
  private final ServerConfig config;
  private final Requester server;
  private final ArrayNode items = Json.array();

  Pages(ListKind kind, ServerConfig config, Requester server) {
    this.kind = kind;
    this.config = config;
    this.server = server;
  }

  ArrayNode items() {
    return items;
  }

  /** Fills {@link #items}, and returns their time to live. A list that is not offered is empty. */
  long read(JsonNode capabilities) throws ToolException, InterruptedException {
    boolean offered =
        capabilities.has(kind.capability()) || (kind == ListKind.TOOLS && capabilities.isEmpty());
    try {
      return offered ? readAll() : DEFAULT_TTL_MILLIS;
    } catch (RpcException e) {
      if (e.error().code() != RpcError.METHOD_NOT_FOUND || !items.isEmpty()) {
        throw e;
      }
      return DEFAULT_TTL_MILLIS;
    }
  }

  /** Returns the shortest time to live of any page. */
  private long readAll() throws ToolException, InterruptedException {
    long ttl = MAX_TTL_MILLIS;
    Set<String> cursors = new HashSet<>();
    ObjectNode params = Json.object();
    while (true) {
      JsonNode page = page(params);
      if (page == null) {
        return ttl;
      }
      if (page.path(kind.field()) instanceof ArrayNode found) {
        items.addAll(found);
      } else if (!page.path(kind.field()).isNull()) {
        throw failure("has no \"" + kind.field() + "\" list");
      }
      ttl = Math.min(ttl, page.path("ttlMs").asLong(kind.isSaved() ? DEFAULT_TTL_MILLIS : 0));
      String cursor = page.path("nextCursor").textValue();
      if (items.size() > MAX_ITEMS || (cursor != null && cursors.size() + 1 == MAX_PAGES)) {
        throw failure("is past the limit of " + MAX_PAGES + " pages or " + MAX_ITEMS + " items");
      }
      if (cursor == null) {
        return ttl;
      }
      if (!cursors.add(cursor)) {
        throw failure("never ends: it repeats a cursor");
      }
      params = Json.object().put("cursor", cursor);
    }
  }

  /**
   * Null past the end. An empty cursor is a cursor, but some servers end every list with one, and
   * then refuse it or start again.
   */
  private @Nullable JsonNode page(ObjectNode params) throws ToolException, InterruptedException {
    Outgoing request = Outgoing.internal(kind.method(), params, config.timeouts().startup());
    if (!"".equals(params.path("cursor").textValue())) {
      return server.request(request);
    }
    try {
      JsonNode page = server.request(request);
      JsonNode first = page.path(kind.field()).path(0);
      boolean isNew =
          first.isMissingNode()
              ? !page.path("nextCursor").asText("").isEmpty()
              : items.valueStream().noneMatch(first::equals);
      return isNew ? page : null;
    } catch (RpcException e) {
      if (e.error().code() != RpcError.INVALID_PARAMS) {
        throw e;
      }
      return null;
    }
  }

  private ToolException failure(String problem) {
    return new ToolException(
        "The answer of server \"" + config.name() + "\" to " + kind.method() + " " + problem + ".");
  }
}
