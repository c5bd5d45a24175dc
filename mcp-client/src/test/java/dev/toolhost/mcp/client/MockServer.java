package dev.toolhost.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * An MCP server for tests. It needs only the JDK, so it starts fast and shares no code with the
 * client. Run as a program it speaks stdio; its arguments are options, each {@code key[=value]}:
 *
 * <ul>
 *   <li>{@code era=modern|dual}: otherwise legacy, at {@code revision} or the one asked for
 *   <li>{@code probe=silent|exit|CODE}: how a legacy server takes {@code server/discover}
 *   <li>{@code journal=FILE}: appends every line received; {@code gate=FILE}: starts once it exists
 *   <li>{@code tools=FILE}: lists these too, and echoes calls to them; {@code pages=each|endless}
 *   <li>{@code noisy}: prints stray lines; {@code fail=TEXT}: prints it and exits; {@code ttl=MS}
 *   <li>{@code stubborn}: ignores end of input and SIGTERM
 * </ul>
 */
public final class MockServer {
  private static final String TOOLS =
      "echo get-item result pid env crash hang deaf work ask again log add-tool touch huge deep say";
  private static final String META = "io.modelcontextprotocol/";

  private final Map<String, String> options = new HashMap<>();
  private final List<String> tools = new CopyOnWriteArrayList<>();
  private final Map<String, CompletableFuture<String>> asked = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();
  private volatile Consumer<String> announce = line -> {};

  /** Takes the options that are described above. */
  public MockServer(String... arguments) throws IOException {
    for (String argument : arguments) {
      String[] halves = argument.split("=", 2);
      options.put(halves[0], halves.length == 2 ? halves[1] : "");
    }
    for (String name : TOOLS.split(" ")) {
      tools.add(tool(name));
    }
    if (options.containsKey("tools")) {
      tools.addAll(parts(Files.readString(Path.of(options.get("tools")))));
    }
  }

  /** The command line that starts one, given a class path that holds this class. */
  public static List<String> command(String classPath, String... options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", classPath, MockServer.class.getName()));
    command.addAll(List.of(options));
    return command;
  }

  public static void main(String[] arguments) throws Exception {
    MockServer server = new MockServer(arguments);
    Map<String, String> options = server.options;
    if (options.containsKey("fail")) {
      System.err.println(options.get("fail"));
      System.exit(3);
    }
    while (options.containsKey("gate") && !Files.exists(Path.of(options.get("gate")))) {
      Thread.sleep(10);
    }
    if (options.containsKey("stubborn")) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> pause(60_000)));
    }
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    String noise = options.containsKey("noisy") ? "booting...\n{\"level\":30}\n\n" : "";
    Consumer<String> send = line -> out.print(noise + line + "\n");
    server.announceTo(send);
    ExecutorService calls = Executors.newCachedThreadPool();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String message = line;
      server.record(message);
      if (text(message, "method").equals("tools/call") && !message.contains("\"deaf\"")) {
        calls.execute(() -> server.handle(message, send));
      } else {
        server.handle(message, send);
      }
    }
    System.exit(0);
  }

  /** Sets where notifications that belong to no request go. */
  public void announceTo(Consumer<String> out) {
    announce = out;
  }

  private void record(String line) throws IOException {
    if (options.containsKey("journal")) {
      Files.writeString(
          Path.of(options.get("journal")),
          line + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
  }

  /** Handles one message, blocking for as long as that takes. */
  public void handle(String message, Consumer<String> out) {
    String id = raw(message, "id");
    String method = text(message, "method");
    if (method.isEmpty()) {
      asked.remove(id).complete(message);
    } else if (!id.isEmpty()) {
      String reply = reply(method, id, raw(message, "params"), out);
      if (!reply.isEmpty()) {
        out.accept("{" + reply + ",\"jsonrpc\":\"2.0\",\"id\":" + id + "}");
      }
    }
  }

  private String reply(String method, String id, String params, Consumer<String> out) {
    String era = options.getOrDefault("era", "legacy");
    if (era.equals("modern") && raw(params, "_meta", META + "clientCapabilities").isEmpty()) {
      return error(-32602, "Only 2026-07-28 is spoken here");
    }
    String offers =
        json(
            "'capabilities':{'tools':{'listChanged':true},'prompts':{},'logging':{},'completions':{},'resources':{'subscribe':true}}");
    String revision = options.getOrDefault("revision", text(params, "protocolVersion"));
    return switch (method) {
      case "server/discover" ->
          era.equals("legacy")
              ? refuseProbe()
              : result("{'supportedVersions':['2026-07-28'],%s}", offers);
      case "initialize" ->
          result(
              "{'protocolVersion':'%s','serverInfo':{'name':'mock','version':'1'},%s}",
              revision, offers);
      case "subscriptions/listen" -> {
        announceTo(out);
        out.accept(
            notice(
                "subscriptions/acknowledged",
                json(
                    "{'_meta':{'%ssubscriptionId':%s},'notifications':%s}",
                    META, id, raw(params, "notifications"))));
        yield "";
      }
      case "tools/list" -> page(text(params, "cursor"));
      case "tools/call" -> call(text(params, "name"), params, out);
      case "prompts/list" ->
          result(
              "{'prompts':[{'name':'greet-user','arguments':[{'name':'who','required':true},{'name':'tone'}]}]}");
      case "prompts/get" ->
          result(
              "{'messages':[{'role':'user','content':{'type':'text','text':'Hello %s'}}]}",
              text(params, "arguments", "who"));
      case "resources/list" -> result("{'resources':[{'uri':'mock://note','name':'note'}]}");
      case "resources/templates/list" ->
          result("{'resourceTemplates':[{'uriTemplate':'db:///{table}/{id}','name':'row'}]}");
      case "resources/read" ->
          result(
              "{'contents':[{'uri':%1$s,'text':%1$s},{'uri':%1$s,'blob':'AP8='}]}",
              raw(params, "uri"));
      case "completion/complete" ->
          result(
              "{'completion':{'values':['%s-%s']}}",
              text(params, "argument", "value"), text(params, "ref", "type"));
      case "logging/setLevel", "resources/subscribe", "resources/unsubscribe" -> result("{}");
      default -> error(-32601, "Method not found");
    };
  }

  private String refuseProbe() {
    String how = options.getOrDefault("probe", "-32601");
    if (how.equals("exit")) {
      System.exit(1);
    }
    return how.equals("silent") ? "" : error(Integer.parseInt(how), "What is that?");
  }

  private String page(String cursor) {
    String ttl = options.containsKey("ttl") ? json(",'ttlMs':%s", options.get("ttl")) : "";
    if (!options.containsKey("pages")) {
      return result("{'tools':[%s]%s}", String.join(",", tools), ttl);
    }
    int index = cursor.isEmpty() ? 0 : Integer.parseInt(cursor);
    boolean more = index + 1 < tools.size() || options.get("pages").equals("endless");
    return result(
        "{'tools':[%s]%s}",
        tools.get(index % tools.size()), more ? json(",'nextCursor':'%s'", index + 1) : "");
  }

  private String call(String name, String params, Consumer<String> out) {
    String arguments = raw(params, "arguments");
    switch (name) {
      case "crash" -> {
        System.err.println("out of cheese");
        Runtime.getRuntime().halt(7);
      }
      case "deaf" -> pause(60_000);
      case "work" -> {
        for (int step = 1; step <= Integer.parseInt(raw(arguments, "steps")); step++) {
          pause(Integer.parseInt(raw(arguments, "ms")));
          out.accept(
              notice(
                  "progress",
                  json(
                      "{'progressToken':%s,'progress':%s}",
                      raw(params, "_meta", "progressToken"), step)));
        }
      }
      case "say" -> parts(raw(arguments, "lines")).forEach(out);
      case "log" -> out.accept(notice("message", arguments));
      case "touch" -> announce.accept(notice("resources/updated", arguments));
      case "add-tool" -> {
        tools.add(tool(text(arguments, "name")));
        announce.accept(notice("tools/list_changed", "{}"));
      }
      default -> {}
    }
    return switch (name) {
      case "hang" -> "";
      case "result" -> result("%s", raw(arguments, "result"));
      case "pid" -> said(Long.toString(ProcessHandle.current().pid()));
      case "env" -> said(String.valueOf(System.getenv(text(arguments, "name"))));
      case "huge" -> said("x".repeat(Integer.parseInt(raw(arguments, "bytes"))));
      case "deep" -> result("{'structuredContent':%s%s}", "[".repeat(5000), "]".repeat(5000));
      case "again" -> result("{'resultType':'input_required','inputRequests':{'q':%s}}", arguments);
      case "ask" -> ask(arguments, params, out);
      default ->
          result(
              "{'content':[],'structuredContent':{'name':'%s','arguments':%s}}", name, arguments);
    };
  }

  /** Puts the request in the arguments to the client, and returns its whole reply as structure. */
  private String ask(String request, String params, Consumer<String> out) {
    if (raw(params, "_meta", META + "protocolVersion").isEmpty()) {
      String id = "\"q" + lastId.incrementAndGet() + "\"";
      CompletableFuture<String> reply = new CompletableFuture<>();
      asked.put(id, reply);
      out.accept(json("{'jsonrpc':'2.0','id':%s,%s", id, request.substring(1)));
      return result("{'content':[],'structuredContent':%s}", reply.join());
    }
    if (!text(params, "requestState").equals("opaque")) {
      return result(
          "{'resultType':'input_required','requestState':'opaque','inputRequests':{'q':%s}}",
          request);
    }
    return result(
        "{'content':[],'structuredContent':{'result':%s}}", raw(params, "inputResponses", "q"));
  }

  private static String tool(String name) {
    return json("{'name':'%s','inputSchema':{'type':'object'}}", name);
  }

  private static String said(String text) {
    return result("{'content':[{'type':'text','text':'%s'}]}", text);
  }

  private static String result(String format, Object... values) {
    return "\"result\":" + json(format, values);
  }

  private static String error(int code, String message) {
    return json("'error':{'code':%s,'message':'%s'}", code, message);
  }

  private static String notice(String method, String params) {
    return json("{'jsonrpc':'2.0','method':'notifications/%s','params':%s}", method, params);
  }

  /** Formats JSON that is written with single quotes. */
  public static String json(String format, Object... values) {
    return String.format(format.replace('\'', '"'), values);
  }

  private static String text(String json, String... path) {
    return raw(json, path).replace("\"", "");
  }

  /** The source text of the value at a path in compact JSON; empty if there is none. */
  private static String raw(String json, String... path) {
    String value = json;
    for (String key : path) {
      String prefix = "\"" + key + "\":";
      String found = "";
      for (String member : parts(value)) {
        found = member.startsWith(prefix) ? member.substring(prefix.length()) : found;
      }
      value = found;
    }
    return value;
  }

  /** The members of an object, or the items of an array. */
  private static List<String> parts(String json) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 1;
    boolean quoted = false;
    for (int i = 1; i < json.length(); i++) {
      char c = json.charAt(i);
      if (quoted || c == '"') {
        quoted ^= c == '"';
        i += c == '\\' ? 1 : 0;
        continue;
      }
      depth += c == '{' || c == '[' ? 1 : 0;
      depth -= c == '}' || c == ']' ? 1 : 0;
      if (depth < 0 || (depth == 0 && c == ',')) {
        parts.add(json.substring(start, i));
        start = i + 1;
      }
    }
    return parts;
  }

  private static void pause(int millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
