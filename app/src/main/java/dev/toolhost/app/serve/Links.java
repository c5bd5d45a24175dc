package dev.toolhost.app.serve;

import dev.toolhost.api.Content;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.Session;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which server a resource link came from. A tool may link to a resource that no server lists, or
 * that several do, and a client's read names no server.
 */
final class Links {
  private static final int MAX_LINKS = 1_000;

  private final Map<String, String> servers = new LinkedHashMap<>();

  static Links of(Session session) {
    return session.state().value(Links.class, Links::new);
  }

  static void note(Session session, Tool<?, ?> tool, ToolResult result) {
    for (Content block : result.content()) {
      if (block.type().equals("resource_link")) {
        tool.origin()
            .ifPresent(
                origin -> of(session).add(block.json().path("uri").asText(), origin.server()));
      }
    }
  }

  private synchronized void add(String uri, String server) {
    servers.remove(uri);
    servers.put(uri, server);
    if (servers.size() > MAX_LINKS) {
      servers.remove(servers.keySet().iterator().next());
    }
  }

  synchronized @Nullable String serverOf(String uri) {
    return servers.get(uri);
  }
}
