package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.protocol.LogLevel;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.Meta;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An MCP client as the caller of one call: it answers questions, and hears progress and logs. */
final class ServedCall implements Caller {
  private final Rounds rounds;
  private final Client client;
  private double reported = Double.NEGATIVE_INFINITY;

  ServedCall(Rounds rounds) {
    this.rounds = rounds;
    this.client = rounds.current().client();
  }

  private Terms terms() {
    return rounds.current().terms();
  }

  @Override
  public JsonNode capabilities() {
    return terms().capabilities();
  }

  @Override
  public Map<String, JsonNode> ask(String asker, Map<String, Question> questions)
      throws ToolException, InterruptedException {
    ObjectNode missing = Json.object();
    for (Question question : questions.values()) {
      terms().findMissing(question, missing);
    }
    if (missing.isEmpty()) {
      return rounds.ask(questions, true);
    }
    String message =
        asker + " needs client capabilities that were not declared: " + Json.text(missing);
    if (terms().isModern()) {
      rounds.blame(
          new RpcError(
              McpErrors.MISSING_CLIENT_CAPABILITY,
              message,
              Json.object().set("requiredCapabilities", missing)));
    }
    throw new ToolException(message);
  }

  @Override
  public boolean wantsProgress() {
    JsonNode token = progressToken(rounds.current());
    return token.isTextual() || token.isNumber();
  }

  private static JsonNode progressToken(Incoming request) {
    return Meta.get(request.params(), Meta.PROGRESS_TOKEN);
  }

  /** The protocol wants each report to be larger than the last, so they are sent in turn. */
  @Override
  public synchronized void progress(double done, @Nullable Double total, @Nullable String message) {
    Incoming request = rounds.current();
    if (!wantsProgress() || !Double.isFinite(done) || done <= reported) {
      return;
    }
    reported = done;
    ObjectNode params = Json.object().set(Meta.PROGRESS_TOKEN, progressToken(request));
    putNumber(params, "progress", done);
    if (total != null) {
      putNumber(params, "total", total);
    }
    if (message != null) {
      params.put("message", message);
    }
    request.send(new Message.Notification("notifications/progress", params));
  }

  private static void putNumber(ObjectNode params, String key, double value) {
    if (value == (long) value) {
      params.put(key, (long) value);
    } else {
      params.put(key, value);
    }
  }

  /** Output counts as progress, in characters. */
  @Override
  public synchronized void liveOutput(String text) {
    progress(Math.max(reported, 0) + text.length(), null, text);
  }

  @Override
  public Optional<String> logLevel() {
    return Optional.ofNullable(terms().logLevel()).map(LogLevel::key);
  }

  @Override
  public void log(JsonNode message) {
    Incoming request = rounds.current();
    LogLevel wanted = request.terms().logLevel();
    LogLevel level = LogLevel.find(message.path("level").asText()).orElse(LogLevel.INFO);
    if (wanted != null && level.isAtLeast(wanted) && message instanceof ObjectNode params) {
      request.send(new Message.Notification("notifications/message", params));
    }
  }

  /**
   * Calls of one client are one caller, which is how a legacy server's question finds its client.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ServedCall call && client.equals(call.client);
  }

  @Override
  public int hashCode() {
    return client.hashCode();
  }
}
