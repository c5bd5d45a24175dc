package dev.toolhost.mcp.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Version;

/** The keys that MCP reserves in {@code _meta}. */
public final class Meta {
  public static final String FIELD = "_meta";
  public static final String PROGRESS_TOKEN = "progressToken";
  public static final String PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";
  public static final String CLIENT_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
  public static final String CLIENT_INFO = "io.modelcontextprotocol/clientInfo";
  public static final String SERVER_INFO = "io.modelcontextprotocol/serverInfo";
  public static final String LOG_LEVEL = "io.modelcontextprotocol/logLevel";
  public static final String SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";
  public static final String RELATED_TASK = "io.modelcontextprotocol/related-task";

  private Meta() {}

  /** A value from the {@code _meta} of parameters or a result; a missing node if there is none. */
  public static JsonNode get(JsonNode holder, String key) {
    return holder.path(FIELD).path(key);
  }

  /** How toolhost introduces itself, as client or server. */
  public static ObjectNode implementation() {
    return Json.object().put("name", "toolhost").put("version", Version.current());
  }
}
