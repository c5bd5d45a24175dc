package dev.toolhost.app.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.jsonrpc.LineReader;
import dev.toolhost.mcp.jsonrpc.LineWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.mcp.protocol.ToolJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A bare client on a server's standard streams. JSON is written with single quotes. */
final class Peer implements AutoCloseable {
  /** The two ways to talk to the server. */
  enum Era {
    LEGACY,
    MODERN
  }

  private final Running server;
  private final Era era;
  private final String capabilities;
  private final LineReader in;
  private final LineWriter out;
  private final List<JsonNode> unclaimed = new ArrayList<>();
  private int lastId;

  Peer(Scratch scratch, Era era, String capabilities, String... flags) throws IOException {
    this(new Running(scratch, flags), era, capabilities);
  }

  Peer(Running server, Era era, String capabilities) throws IOException {
    this.server = server;
    this.era = era;
    this.capabilities = capabilities;
    in = new LineReader(server.out);
    out = new LineWriter(server.in);
    if (era == Era.LEGACY) {
      request(
          "initialize",
          json("{'protocolVersion': '2025-11-25', 'capabilities': " + capabilities + "}"));
    }
  }

  static ObjectNode json(String text) {
    try {
      return (ObjectNode) Json.parse(text.replace('\'', '"'));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(text, e);
    }
  }

  static ObjectNode tool(String name, String arguments) {
    return Json.object().put("name", name).set("arguments", json(arguments));
  }

  static ObjectNode modern(ObjectNode params, String capabilities) {
    params
        .withObjectProperty(Meta.FIELD)
        .put(Meta.PROTOCOL_VERSION, Revision.LATEST.id())
        .set(Meta.CLIENT_CAPABILITIES, json(capabilities));
    return params;
  }

  static String text(JsonNode reply) {
    return ToolJson.fromJson(reply.path("result")).text();
  }

  void write(String line) throws IOException {
    out.write(line.replace('\'', '"').getBytes(UTF_8));
  }

  int send(String method, ObjectNode params) throws IOException {
    JsonNode id = JsonNodeFactory.instance.numberNode(++lastId);
    out.write(
        new Message.Request(id, method, era == Era.MODERN ? modern(params, capabilities) : params));
    return lastId;
  }

  JsonNode reply(int id) throws IOException {
    return await(message -> message.path("id").asInt() == id);
  }

  JsonNode request(String method, ObjectNode params) throws IOException {
    return reply(send(method, params));
  }

  JsonNode call(String tool, String arguments) throws IOException {
    return request("tools/call", tool(tool, arguments));
  }

  /** Makes a call that asks one question, which is shown to {@code asked} and then answered. */
  JsonNode callAndAnswer(ObjectNode call, String answer, Consumer<JsonNode> asked)
      throws IOException {
    int id = send("tools/call", call);
    if (era == Era.LEGACY) {
      JsonNode question = heard("elicitation/create");
      asked.accept(question.path("params"));
      out.write(new Message.Response(question.path("id"), json(answer)));
      return reply(id);
    }
    JsonNode round = reply(id).path("result");
    String key = round.path("inputRequests").fieldNames().next();
    asked.accept(round.path("inputRequests").path(key).path("params"));
    ObjectNode repeat = call.deepCopy().set("requestState", round.path("requestState"));
    repeat.putObject("inputResponses").set(key, json(answer));
    return request("tools/call", repeat);
  }

  JsonNode heard(String method) throws IOException {
    return await(message -> message.path("method").asText().equals(method));
  }

  JsonNode await(Predicate<JsonNode> wanted) throws IOException {
    for (int i = 0; ; i++) {
      if (i == unclaimed.size()) {
        unclaimed.add(Objects.requireNonNull(in.next(), "The server has ended.").toJson());
      }
      if (wanted.test(unclaimed.get(i))) {
        return unclaimed.remove(i);
      }
    }
  }

  void endInput() throws IOException {
    server.in.close();
  }

  /** What has been read so far that nothing waited for. */
  List<JsonNode> unclaimed() {
    return unclaimed;
  }

  List<String> toolNames() throws IOException {
    return request("tools/list", Json.object())
        .at("/result/tools")
        .valueStream()
        .map(tool -> tool.path("name").asText())
        .toList();
  }

  /** Asks to hear of changes, as the era does. */
  void listen(String filter) throws IOException {
    if (era == Era.MODERN) {
      send("subscriptions/listen", json("{'notifications': " + filter + "}"));
      heard("notifications/subscriptions/acknowledged");
      return;
    }
    for (JsonNode uri : json(filter).path("resourceSubscriptions")) {
      request("resources/subscribe", Json.object().set("uri", uri));
    }
  }

  @Override
  public void close() throws IOException, InterruptedException {
    server.close();
  }
}
