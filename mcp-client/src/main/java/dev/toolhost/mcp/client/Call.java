package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.Meta;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A caller's request to a server, through every round of input that the server asks for. */
final class Call {
  private static final int MAX_ROUNDS = 32;

  private static final long STATE_ONLY_PAUSE_MILLIS = 50;

  private final Server server;
  private final Caller caller;
  private final ServerConfig config;
  private final boolean mayWrite;

  /** A request that only reads. */
  Call(Server server, Caller caller) {
    this(server, caller, false);
  }

  Call(Server server, Caller caller, boolean mayWrite) {
    this.mayWrite = mayWrite;
    this.server = server;
    this.caller = caller;
    this.config = server.config();
  }

  ObjectNode run(String method, ObjectNode params, Map<String, String> headers)
      throws ToolException, InterruptedException {
    Outgoing first =
        new Outgoing(method, params, headers, caller, config.timeouts().idle(), mayWrite);
    Outgoing request = first;
    for (int round = 0; round <= MAX_ROUNDS; round++) {
      if (!(send(request) instanceof ObjectNode result)) {
        throw failure("answered " + method + " with a result that is not an object");
      }
      String type = result.path("resultType").asText("complete");
      if (type.equals("complete")) {
        return result;
      }
      if (!type.equals("input_required")) {
        throw failure("answered " + method + " with the unknown result type \"" + type + "\"");
      }
      request = round == MAX_ROUNDS ? request : first.with(input(result, round));
    }
    throw failure("still wanted input after the limit of " + MAX_ROUNDS + " rounds");
  }

  /** Runs a tool that a 2025-11-25 server will only run as a task, and waits for its result. */
  ObjectNode runAsTask(ObjectNode params) throws ToolException, InterruptedException {
    // The server reports progress under the first request's token until the task ends.
    ObjectNode progress = Json.object().put(Meta.PROGRESS_TOKEN, "task-" + UUID.randomUUID());
    params.set(Meta.FIELD, progress);
    ObjectNode created = run("tools/call", params.set("task", Json.object()), Map.of());
    if (!created.path("task").has("taskId")) {
      return created;
    }
    ObjectNode task = Json.object().set("taskId", created.path("task").path("taskId"));
    Connection connection = server.connection();
    boolean finished = false;
    try {
      ObjectNode result = run("tasks/result", task.deepCopy().set(Meta.FIELD, progress), Map.of());
      finished = true;
      if (result.path(Meta.FIELD) instanceof ObjectNode meta) {
        meta.remove(Meta.RELATED_TASK);
      }
      return result;
    } finally {
      if (!finished) {
        connection.tell("tasks/cancel", task);
      }
    }
  }

  private ObjectNode input(JsonNode result, int round) throws ToolException, InterruptedException {
    ObjectNode more = Json.object();
    if (!result.path("inputRequests").isEmpty()) {
      more.set("inputResponses", Questions.answer(result.path("inputRequests"), caller, config));
    } else if (result.hasNonNull("requestState")) {
      // With nothing to answer, the server is asking us to come back.
      Thread.sleep(STATE_ONLY_PAUSE_MILLIS * round);
    } else {
      throw failure("asked for input without saying what it wants");
    }
    return result.hasNonNull("requestState")
        ? more.set("requestState", result.path("requestState"))
        : more;
  }

  private JsonNode send(Outgoing request) throws ToolException, InterruptedException {
    try {
      return server.request(request);
    } catch (RpcException e) {
      // This error says that the request did not run, and is to be repeated after a visit.
      if (e.error().code() != McpErrors.URL_ELICITATION_REQUIRED
          || !acceptsVisits(e.error().data())) {
        throw e;
      }
      return server.request(request);
    }
  }

  private boolean acceptsVisits(@Nullable JsonNode data)
      throws ToolException, InterruptedException {
    if (data == null) {
      return false;
    }
    ObjectNode requests = Json.object();
    for (JsonNode elicitation : data.path("elicitations")) {
      requests
          .putObject("visit" + requests.size())
          .put("method", Questions.ELICIT)
          .set("params", elicitation);
    }
    List<String> actions = Questions.answer(requests, caller, config).findValuesAsText("action");
    return !actions.isEmpty() && Collections.frequency(actions, "accept") == requests.size();
  }

  private ToolException failure(String clause) {
    return new ToolException("Server \"" + config.name() + "\" " + clause + ".");
  }
}
