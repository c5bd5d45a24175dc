package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.LogLevel;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import org.jspecify.annotations.Nullable;

/**
 * What a client has said of itself: once if it is legacy, and on each request if it is modern.
 *
 * @param logLevel the least severe log message that it wants, if it wants any
 */
record Terms(
    Revision revision, String clientName, JsonNode capabilities, @Nullable LogLevel logLevel) {
  /** For a client that sends requests with neither a handshake nor modern metadata. */
  static final Terms UNSTATED = new Terms(Revision.LATEST_LEGACY, "", Json.object(), null);

  static Terms ofHandshake(JsonNode params) {
    Revision asked = Revision.find(params.path("protocolVersion").asText()).orElse(Revision.LATEST);
    return new Terms(
        asked.isModern() ? Revision.LATEST_LEGACY : asked,
        params.path("clientInfo").path("name").asText(),
        params.path("capabilities"),
        LogLevel.INFO);
  }

  /** Whether a request stands alone, as those of the modern revision do. */
  static boolean areIn(Message.Request request) {
    JsonNode version = Meta.get(request.params(), Meta.PROTOCOL_VERSION);
    return request.method().equals("server/discover")
        || (!version.isMissingNode()
            && Revision.find(version.asText()).map(Revision::isModern).orElse(true));
  }

  static Terms ofRequest(JsonNode params) throws RpcException {
    JsonNode version = Meta.get(params, Meta.PROTOCOL_VERSION);
    JsonNode capabilities = Meta.get(params, Meta.CLIENT_CAPABILITIES);
    if (!version.isTextual()) {
      throw Refusals.invalid("params._meta needs " + Meta.PROTOCOL_VERSION + ".");
    }
    Revision revision = Revision.find(version.asText()).orElse(null);
    if (revision == null || !revision.isModern()) {
      throw Refusals.unsupportedVersion(version.asText());
    }
    if (!capabilities.isObject()) {
      throw Refusals.invalid("params._meta needs the object " + Meta.CLIENT_CAPABILITIES + ".");
    }
    JsonNode level = Meta.get(params, Meta.LOG_LEVEL);
    return new Terms(
        revision,
        Meta.get(params, Meta.CLIENT_INFO).path("name").asText(),
        capabilities,
        level.isMissingNode() ? null : level(level));
  }

  Terms withLogLevel(JsonNode level) throws RpcException {
    return new Terms(revision, clientName, capabilities, level(level));
  }

  boolean isModern() {
    return revision.isModern();
  }

  /** A client that names no mode can show forms. */
  boolean canElicit(String mode) {
    JsonNode modes = capabilities.path("elicitation");
    return modes.has(mode) || (mode.equals("form") && modes.isObject() && modes.isEmpty());
  }

  /** The capabilities that a question needs and the client lacks, added to {@code missing}. */
  void findMissing(Caller.Question question, ObjectNode missing) {
    String method = question.method();
    int slash = method.indexOf('/');
    String needed = slash < 0 ? method : method.substring(0, slash);
    JsonNode declared = capabilities.path(needed);
    if (needed.equals("elicitation")) {
      String mode = question.params().path("mode").asText("form");
      if (!canElicit(mode)) {
        missing.withObjectProperty(needed).putObject(mode);
      }
    } else if (!declared.isObject()) {
      missing.withObjectProperty(needed);
    } else if (question.params().has("tools") && !declared.has("tools")) {
      missing.withObjectProperty(needed).putObject("tools");
    }
  }

  private static LogLevel level(JsonNode key) throws RpcException {
    return LogLevel.find(key.asText())
        .orElseThrow(
            () ->
                Refusals.invalid(
                    "The log level must be debug, info, notice, warning, error, critical, alert or emergency."));
  }
}
