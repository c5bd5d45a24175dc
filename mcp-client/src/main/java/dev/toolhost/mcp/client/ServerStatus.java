package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a server just now. Nothing in it is secret.
 *
 * @param transport {@code stdio}, {@code http} or {@code sse}; empty where the entry is unusable
 * @param revision the MCP revision in use, while connected
 * @param tools how many it was last seen to have, if it has been asked
 * @param serverInfo its own name and version, while connected; otherwise empty
 * @param problem why it is not usable, or why it last stopped
 */
public record ServerStatus(
    String name,
    State state,
    String transport,
    @Nullable String revision,
    @Nullable Integer tools,
    JsonNode serverInfo,
    @Nullable String instructions,
    @Nullable String problem) {
  /** Where a server is in its life. */
  public enum State {
    /** Not started, since nothing has needed it. */
    IDLE,
    STARTING,
    CONNECTED,
    NEEDS_LOGIN,
    FAILED,
    DISABLED;

    /** The spelling in JSON, such as {@code needs_login}. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
