package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.LineReader;
import dev.toolhost.mcp.jsonrpc.LineWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.ToolJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A legacy MCP server, run as a process, for toolhost to relay. */
public final class Upstream {
  private static final String TOOLS =
      """
      {'tools': [
        {'name': 'mirror', 'inputSchema': {'anyOf': [{'type': 'object'}]}, 'annotations': {'readOnlyHint': true}},
        {'name': 'text', 'inputSchema': {'type': 'object'},
         'outputSchema': {'type': 'object', 'properties': {'body': {'type': 'string'}}, 'required': ['body']}},
        {'name': 'rows', 'inputSchema': {'type': 'object'},
         'outputSchema': {'type': 'object', 'properties': {'body': {'type': 'array'}}, 'required': ['body']}},
        {'name': 'routed', 'inputSchema': {'type': 'object', 'properties': {'region': {'type': 'string', 'x-mcp-header': 'Region'}}}},
        {'name': 'ask', 'inputSchema': {'type': 'object'}},
        {'name': 'hang', 'inputSchema': {'type': 'object'}},
        {'name': 'grow', 'inputSchema': {'type': 'object'}},
        {'name': 'history', 'inputSchema': {'type': 'object'}}]}
      """;

  private final LineWriter out = new LineWriter(System.out);
  private final ObjectNode tools = Peer.json(TOOLS);
  private final List<String> history = new ArrayList<>();

  private Upstream() {}

  /** Settings in which this is the server "up". */
  static String settings(String permissions) {
    return Json.text(
        entry("up", Scratch.javaCommand(Upstream.class))
            .set("permissions", Peer.json(permissions)));
  }

  static ObjectNode entry(String name, List<String> command) {
    ObjectNode settings = Json.object();
    ObjectNode entry =
        settings.putObject("mcpServers").putObject(name).put("command", command.get(0));
    command.subList(1, command.size()).forEach(entry.putArray("args")::add);
    return settings;
  }

  public static void main(String[] arguments) throws IOException {
    Upstream server = new Upstream();
    LineReader in = new LineReader(System.in);
    for (Message message = in.next(); message != null; message = in.next()) {
      server.handle(message);
    }
  }

  private void handle(Message message) throws IOException {
    if (message instanceof Message.Request request) {
      JsonNode result = answer(request);
      if (result != null) {
        out.write(new Message.Response(request.id(), result));
      }
    } else if (message instanceof Message.Response answer) {
      out.write(new Message.Response(answer.id(), text(Json.text(answer.result()))));
    } else if (message instanceof Message.ErrorResponse refusal) {
      out.write(new Message.Response(refusal.id(), text(refusal.error().message())));
    } else if (message instanceof Message.Notification notification) {
      history.add(notification.method());
    }
  }

  private @Nullable JsonNode answer(Message.Request request) throws IOException {
    return switch (request.method()) {
      case "server/discover" -> refuse(request, RpcError.METHOD_NOT_FOUND);
      case "initialize" ->
          Peer.json(
              "{'protocolVersion': '2025-11-25', 'serverInfo': {'name': 'up', 'version': '1'}, 'capabilities':"
                  + " {'tools': {}, 'prompts': {}, 'logging': {}, 'completions': {}, 'resources': {'subscribe': true}}}");
      case "tools/list" -> tools;
      case "tools/call" -> call(request);
      case "prompts/list" ->
          Peer.json(
              "{'prompts': [{'name': 'greet', 'arguments': [{'name': 'who', 'required': true}]}]}");
      case "prompts/get" ->
          Peer.json(
              "{'messages': [{'role': 'user', 'content': {'type': 'text', 'text': 'Hello'}}]}");
      case "completion/complete" -> Peer.json("{'completion': {'values': ['Ada']}}");
      case "resources/list" -> Peer.json("{'resources': [{'uri': 'up://note', 'name': 'note'}]}");
      case "resources/templates/list" ->
          Peer.json("{'resourceTemplates': [{'uriTemplate': 'gone://{name}', 'name': 'gone'}]}");
      case "resources/read" ->
          request.params().path("uri").asText().startsWith("gone:")
              ? refuse(request, McpErrors.RESOURCE_NOT_FOUND)
              : Peer.json(
                  "{'contents': [{'uri': '"
                      + request.params().path("uri").asText()
                      + "', 'text': '"
                      + "n".repeat(60_000)
                      + "'}]}");
      default -> Json.object();
    };
  }

  private @Nullable JsonNode call(Message.Request request) throws IOException {
    String name = request.params().path("name").asText();
    history.add(name);
    switch (name) {
      case "ask" ->
          out.write(
              new Message.Request(
                  request.id(),
                  "elicitation/create",
                  Peer.json(
                      "{'message': 'Who?', 'requestedSchema': {'type': 'object', 'properties': {}}}")));
      case "hang" -> {
        tell("notifications/message", "{'level': 'debug', 'data': 'quiet'}");
        tell("notifications/message", "{'level': 'error', 'data': 'loud'}");
        tell(
            "notifications/progress",
            "{'progress': 1, 'progressToken': "
                + Meta.get(request.params(), Meta.PROGRESS_TOKEN)
                + "}");
      }
      case "grow" -> {
        tools
            .withArrayProperty("tools")
            .add(Peer.json("{'name': 'grown', 'inputSchema': {'type': 'object'}}"));
        tell("notifications/tools/list_changed", "{}");
        tell("notifications/resources/updated", "{'uri': 'up://note'}");
        return text("Grown.");
      }
      case "history" -> {
        return text(String.join(" ", history));
      }
      default -> {
        return request.params().path("arguments");
      }
    }
    return null;
  }

  private @Nullable JsonNode refuse(Message.Request request, int code) throws IOException {
    out.write(new Message.ErrorResponse(request.id(), new RpcError(code, "No.")));
    return null;
  }

  private void tell(String method, String params) throws IOException {
    out.write(new Message.Notification(method, Peer.json(params)));
  }

  private static JsonNode text(String text) {
    return ToolJson.toJson(ToolResult.ofText(text));
  }
}
