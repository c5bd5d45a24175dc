package dev.toolhost.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stateful MCP server. Its one tool, {@code count}, gives its process id and its calls so far.
 */
public final class CounterServer {
  private static final Pattern ID = Pattern.compile("\"id\":(\\d+|\"[^\"]*\")");

  private CounterServer() {}

  /** Settings that name it {@code counter}, with these further keys in its entry. */
  static String settings(String moreKeys) {
    List<String> command = Scratch.javaCommand(CounterServer.class);
    ObjectNode entry = Json.object().put("command", command.get(0));
    command.subList(1, command.size()).forEach(entry.putArray("args")::add);
    return "{\"permissions\": {\"allow\": [\"mcp__counter\"]}, \"mcpServers\": {\"counter\": {"
        + moreKeys
        + Json.text(entry).substring(1)
        + "}}";
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    int calls = 0;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String answer = "'error':{'code':-32601,'message':'unknown'}";
      if (line.contains("\"initialize\"")) {
        answer =
            "'result':{'protocolVersion':'2025-06-18','capabilities':{'tools':{}},'serverInfo':{'name':'c','version':'1'}}";
      } else if (line.contains("\"tools/list\"")) {
        answer = "'result':{'tools':[{'name':'count','inputSchema':{'type':'object'}}]}";
      } else if (line.contains("\"tools/call\"")) {
        calls++;
        long pid = ProcessHandle.current().pid();
        answer = "'result':{'content':[{'type':'text','text':'" + pid + " " + calls + "'}]}";
      }
      Matcher id = ID.matcher(line);
      if (id.find()) {
        System.out.println(
            ("{'jsonrpc':'2.0','id':" + id.group(1) + "," + answer + "}").replace('\'', '"'));
      }
    }
  }
}
