package dev.toolhost.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.file.SafeFiles;
import dev.toolhost.runtime.process.Processes;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A host's MCP side in a scratch folder, with real files and processes. */
final class Rig implements AutoCloseable {
  static final String SECRET = "dummy-4417";

  final Path folder;
  final Processes processes = new Processes();
  final ServerPool pool;
  final McpServers servers;
  final ExecutorService threads = Executors.newCachedThreadPool();
  final AtomicInteger starts = new AtomicInteger();
  final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));

  Rig(Path folder) {
    this.folder = folder;
    Path home = folder.resolve("home");
    this.pool = new ServerPool(home, new SafeFiles(home), ServerPool.clientCapabilities(true));
    this.servers = new McpServers(pool);
  }

  /** An entry that starts {@link MockServer}, which keeps its journal in this rig's folder. */
  ObjectNode mock(String... options) {
    String classes =
        Path.of(
                URI.create(
                    MockServer.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
            .toString();
    List<String> command = MockServer.command(classes, options);
    ObjectNode entry = Json.object().put("command", command.get(0));
    command.subList(1, command.size()).forEach(entry.putArray("args")::add);
    entry.withArrayProperty("args").add("journal=" + folder.resolve("journal"));
    return entry;
  }

  ServerConfig config(String name, ObjectNode entry) throws ToolException {
    return ServerConfig.parse(
        name, entry, new ServerConfig.Defaults(folder, List.of(folder), environment));
  }

  /** Configures one server, named {@code s}. */
  Rig with(ObjectNode entry) throws ToolException {
    configure(servers, config("s", entry));
    return this;
  }

  void configure(McpServers host, ServerConfig... configs) {
    ProcessStarter counting =
        spec -> {
          starts.incrementAndGet();
          return processes.start(spec);
        };
    host.configure(
        List.of(configs), config -> counting, text -> text.replace(SECRET, "[redacted]"));
  }

  static String shellLine(ObjectNode entry) {
    StringBuilder line = new StringBuilder(entry.path("command").toString());
    entry.path("args").forEach(argument -> line.append(' ').append(argument));
    return line.toString();
  }

  /** A real host whose tools are these servers'. */
  HostBuilder host() {
    return ToolHost.builder().project(folder).home(folder.resolve("home")).source(servers);
  }

  /** Calls a tool of server {@code s}, or any by its full name. */
  ToolResult call(String tool, String arguments) throws Exception {
    return call(tool, arguments, Caller.NOBODY);
  }

  ToolResult call(String tool, String arguments, Caller caller) throws Exception {
    McpTool found =
        (McpTool)
            servers.findTool(tool.startsWith("mcp__") ? tool : "mcp__s__" + tool).orElseThrow();
    return found.execute(json(arguments), context(caller));
  }

  long pid(String server) throws Exception {
    return Long.parseLong(call("mcp__" + server + "__pid", "{}").text());
  }

  List<String> toolNames() throws InterruptedException {
    return servers.tools().items().stream().<String>map(Tool::name).toList();
  }

  /** The messages with this method that mock servers have received. */
  List<JsonNode> received(String method) throws IOException {
    List<JsonNode> messages = new ArrayList<>();
    Path journal = folder.resolve("journal");
    String text = Files.exists(journal) ? Files.readString(journal) : "";
    for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
      messages.add(Json.parse(line));
    }
    messages.removeIf(message -> !message.path("method").asText().equals(method));
    return messages;
  }

  /** An MCP call needs nothing of its context but the caller. */
  static ToolContext context(Caller caller) {
    return (ToolContext)
        Proxy.newProxyInstance(
            Rig.class.getClassLoader(),
            new Class<?>[] {ToolContext.class},
            (proxy, method, arguments) -> caller);
  }

  /** Parses JSON that is written with single quotes. */
  static JsonNode json(String text) throws IOException {
    return Json.parse(text.replace('\'', '"'));
  }

  static void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!condition.call()) {
      assertThat(System.nanoTime() - deadline).as("waiting for a condition").isNegative();
      Thread.sleep(5);
    }
  }

  static ToolException failureOf(Callable<?> work) throws Exception {
    Object result;
    try {
      result = work.call();
    } catch (ToolException e) {
      return e;
    }
    throw new AssertionError("Expected a failure, but got " + result);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    servers.close();
    pool.close();
    processes.close();
  }
}
