package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.Meta;
import java.util.LinkedHashMap;
import java.util.Map;

/** Answers what a server asks of its client, the same way in both eras. */
final class Questions {
  static final String ELICIT = "elicitation/create";
  private static final String SAMPLE = "sampling/createMessage";
  private static final String ROOTS = "roots/list";

  private Questions() {}

  static boolean needsCaller(String method) {
    return method.equals(ELICIT) || method.equals(SAMPLE);
  }

  /** The reply to a legacy server's request that concerns no caller. */
  static Message answerAlone(Message.Request request, ServerConfig config) {
    if (request.method().equals("ping")) {
      return new Message.Response(request.id(), Json.object());
    }
    if (request.method().equals(ROOTS) && config.roots() != null) {
      return new Message.Response(request.id(), roots(config));
    }
    return new Message.ErrorResponse(
        request.id(),
        new RpcError(
            RpcError.METHOD_NOT_FOUND, "This client does not offer " + request.method() + "."));
  }

  static JsonNode answerOne(String key, Message.Request request, Caller caller, ServerConfig config)
      throws ToolException, InterruptedException {
    String mode = request.params().path("mode").asText("form");
    if (request.method().equals(ELICIT) && !mode.equals("form") && !mode.equals("url")) {
      throw new RpcException(
          new RpcError(RpcError.INVALID_PARAMS, "This client offers only the modes form and url."));
    }
    JsonNode answer = answer(Json.object().set(key, request.toJson()), caller, config).path(key);
    JsonNode task = Meta.get(request.params(), Meta.RELATED_TASK);
    if (task.isMissingNode() || !answer.isObject()) {
      return answer;
    }
    ObjectNode related = answer.deepCopy();
    related.withObjectProperty(Meta.FIELD).set(Meta.RELATED_TASK, task);
    return related;
  }

  /** Turns a map of {@code inputRequests} into {@code inputResponses}. */
  static ObjectNode answer(JsonNode requests, Caller caller, ServerConfig config)
      throws ToolException, InterruptedException {
    ObjectNode answers = Json.object();
    Map<String, Caller.Question> questions = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> request : requests.properties()) {
      String method = request.getValue().path("method").asText();
      JsonNode params = request.getValue().path("params");
      if (method.equals(ROOTS) && config.roots() != null) {
        answers.set(request.getKey(), roots(config));
      } else if (canAnswer(caller.capabilities(), method, params)) {
        questions.put(request.getKey(), new Caller.Question(method, params));
      } else if (method.equals(ELICIT)) {
        answers.putObject(request.getKey()).put("action", "decline");
      } else {
        String advice =
            method.equals(ROOTS)
                ? " Add \"roots\": true to its entry to share the working directories."
                : "";
        throw new ToolException(
            "Server \""
                + config.name()
                + "\" asked for "
                + method
                + ", which this caller cannot give."
                + advice);
      }
    }
    if (!questions.isEmpty()) {
      Map<String, JsonNode> given = caller.ask(config.name(), questions);
      for (Map.Entry<String, Caller.Question> question : questions.entrySet()) {
        JsonNode answer = given.get(question.getKey());
        if (answer != null) {
          answers.set(question.getKey(), withDefaults(answer, question.getValue().params()));
        }
      }
    }
    return answers;
  }

  private static boolean canAnswer(JsonNode capabilities, String method, JsonNode params) {
    if (!method.equals(ELICIT)) {
      return method.equals(SAMPLE) && capabilities.has("sampling");
    }
    JsonNode modes = capabilities.path("elicitation");
    String mode = params.path("mode").asText("form");
    return modes.has(mode) || (modes.isObject() && modes.isEmpty() && mode.equals("form"));
  }

  /** Fills the fields that an accepted form left out with their defaults. */
  private static JsonNode withDefaults(JsonNode answer, JsonNode params) {
    if (!answer.path("action").asText().equals("accept") || !params.has("requestedSchema")) {
      return answer;
    }
    ObjectNode filled = answer.deepCopy();
    ObjectNode content =
        filled.path("content") instanceof ObjectNode given ? given : filled.putObject("content");
    for (Map.Entry<String, JsonNode> field :
        params.path("requestedSchema").path("properties").properties()) {
      if (field.getValue().hasNonNull("default")) {
        content.putIfAbsent(field.getKey(), field.getValue().path("default"));
      }
    }
    return filled;
  }

  private static ObjectNode roots(ServerConfig config) {
    return Json.object().set("roots", config.roots());
  }
}
