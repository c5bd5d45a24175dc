package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An MCP server for the terminal's tests. {@code count} gives its process id and calls so far,
 * {@code ask} puts its arguments to the client as an elicitation, {@code hang} reports progress and
 * never ends, and any other tool echoes its arguments.
 */
public final class PuppetServer {
  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final PrintStream out =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private final int extraTools;
  private int calls;

  private PuppetServer(int extraTools) {
    this.extraTools = extraTools;
  }

  /** Settings that name it {@code puppet}, and allow all its tools but {@code wipe}. */
  public static String settings(int extraTools) {
    List<String> command = Scratch.javaCommand(PuppetServer.class);
    ObjectNode settings = Json.object();
    ArrayNode arguments =
        settings
            .putObject("mcpServers")
            .putObject("puppet")
            .put("command", command.get(0))
            .putArray("args");
    command.subList(1, command.size()).forEach(arguments::add);
    arguments.add(Integer.toString(extraTools));
    ArrayNode allowed = settings.putObject("permissions").putArray("allow");
    List.of("count", "ask", "hang", "echo").forEach(tool -> allowed.add("mcp__puppet__" + tool));
    return Json.text(settings);
  }

  public static void main(String[] arguments) throws IOException {
    new PuppetServer(Integer.parseInt(arguments[0])).serve();
  }

  private void serve() throws IOException {
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      JsonNode request = Json.parse(line);
      String answer =
          request.has("id") ? answer(request.path("method").asText(), request.path("params")) : "";
      if (!answer.isEmpty()) {
        out.println(
            "{\"jsonrpc\":\"2.0\",\"id\":" + Json.text(request.get("id")) + "," + answer + "}");
      }
    }
  }

  private String answer(String method, JsonNode params) throws IOException {
    return switch (method) {
      case "initialize" ->
          result(
              "{'protocolVersion':'2025-11-25','serverInfo':{'name':'p','version':'1'},'capabilities':{'tools':{},'resources':{},'prompts':{},'completions':{}}}");
      case "tools/list" -> result("{'tools':[" + tools() + "]}");
      case "tools/call" -> call(params);
      case "resources/list" ->
          result("{'resources':[{'uri':'puppet://note','name':'A note','mimeType':'text/plain'}]}");
      case "resources/templates/list" ->
          result("{'resourceTemplates':[{'uriTemplate':'db:///{table}/{id}','name':'Rows'}]}");
      case "resources/read" ->
          result("{'contents':[{'uri':'puppet://note','text':'Buy milk.\\n'}]}");
      case "prompts/list" ->
          result("{'prompts':[{'name':'review','arguments':[{'name':'language'}]}]}");
      case "completion/complete" ->
          params.at("/argument/value").asText().equals("hang")
              ? ""
              : result(
                  "{'completion':{'values':['some_"
                      + params.at("/argument/name").asText()
                      + "']}}");
      default -> "\"error\":{\"code\":-32601,\"message\":\"unknown\"}";
    };
  }

  private String tools() {
    return Stream.concat(
            Stream.of("count", "ask", "hang", "echo", "wipe"),
            IntStream.range(0, extraTools).mapToObj(i -> "extra_" + i + "_end"))
        .map(
            name ->
                "{'name':'"
                    + name
                    + "','inputSchema':{'type':'object'}"
                    + (name.equals("wipe")
                        ? ",'annotations':{'destructiveHint':true,'openWorldHint':true}}"
                        : "}"))
        .collect(Collectors.joining(","));
  }

  private String call(JsonNode params) throws IOException {
    String arguments = Json.text(params.path("arguments"));
    switch (params.path("name").asText()) {
      case "count" -> {
        return said("process " + ProcessHandle.current().pid() + " call " + ++calls);
      }
      case "ask" -> {
        out.println(
            "{\"jsonrpc\":\"2.0\",\"id\":\"q\",\"method\":\"elicitation/create\",\"params\":"
                + arguments
                + "}");
        return said("got " + Json.text(Json.parse(in.readLine()).path("result")));
      }
      case "hang" -> {
        out.println(
            "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/progress\",\"params\":{\"progress\":1,\"total\":4,\"message\":\"digging\",\"progressToken\":"
                + Json.text(params.at("/_meta/progressToken"))
                + "}}");
        return "";
      }
      default -> {
        return said("echo " + arguments);
      }
    }
  }

  private static String said(String text) {
    return "\"result\":{\"content\":[" + Json.text(Content.text(text).json()) + "]}";
  }

  private static String result(String singleQuoted) {
    return "\"result\":" + singleQuoted.replace('\'', '"');
  }
}
