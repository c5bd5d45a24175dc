import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.mcp.client.ServerConfig;
import dev.toolhost.mcp.client.ServerPool;
import dev.toolhost.runtime.file.SafeFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Proxy;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Plays the user for the conformance suite. In every scenario it configures the one server, uses
 * all that the server offers, accepts forms, and stands in for the browser. It never reads the
 * scenario's name or revision: the product finds out the rest.
 */
public final class ConformanceClient implements Caller {
  private static final String SERVER = "suite";

  /** One for the first challenge, and one for more scope. */
  private static final int MAX_LOGINS = 2;

  /** The client ID metadata document that the suite's authorization servers know. */
  private static final String CLIENT_DOCUMENT =
      "https://conformance-test.local/client-metadata.json";

  private final JsonNode given;
  private final McpServers servers;

  /** An MCP call needs nothing of its context but the caller. */
  private final ToolContext context =
      (ToolContext)
          Proxy.newProxyInstance(
              ToolContext.class.getClassLoader(),
              new Class<?>[] {ToolContext.class},
              (proxy, method, arguments) -> this);

  private ConformanceClient(JsonNode given, McpServers servers) {
    this.given = given;
    this.servers = servers;
  }

  /** Takes a scratch folder and the server's URL. */
  public static void main(String[] arguments) throws Exception {
    Path work = Path.of(arguments[0]);
    // The suite starts every scenario at once, yet times some. So they take turns, one to a core.
    long core = ProcessHandle.current().pid() % Runtime.getRuntime().availableProcessors();
    try (RandomAccessFile turn = new RandomAccessFile(work.resolve("turn" + core).toFile(), "rw")) {
      turn.getChannel().lock();
      run(Files.createTempDirectory(work, "home"), arguments[1]);
    }
  }

  private static void run(Path home, String url) throws Exception {
    JsonNode given = Json.parse(System.getenv().getOrDefault("MCP_CONFORMANCE_CONTEXT", "{}"));
    ServerConfig.Defaults defaults = new ServerConfig.Defaults(home, List.of(home), Map.of());
    ServerConfig config = ServerConfig.parse(SERVER, entry(url, given), defaults);
    try (ServerPool pool = new ServerPool(home, new SafeFiles(home));
        McpServers servers = new McpServers(pool)) {
      servers.configure(List.of(config), remoteOnly -> null, text -> text);
      new ConformanceClient(given, servers).useWithLogins();
    }
  }

  /** The settings that a user would write, given what the suite hands out. */
  private static ObjectNode entry(String url, JsonNode given) {
    ObjectNode entry = Json.object().put("url", url);
    ObjectNode oauth = entry.putObject("oauth").put("clientMetadataUrl", CLIENT_DOCUMENT);
    oauth.set("clientId", given.get("client_id"));
    oauth.set("clientSecret", given.get("client_secret"));
    oauth.set("privateKey", given.get("private_key_pem"));
    oauth.set("issuer", given.get("issuer"));
    // Credentials that come without an issuer to log in at are a machine's.
    if (given.has("client_id") && !given.has("issuer")) {
      oauth.put("grant", "client_credentials");
    }
    return entry;
  }

  /** Logs in whenever a failure says to, as a user would, and then starts again. */
  private void useWithLogins() throws ToolException, InterruptedException {
    for (int logins = 0; ; logins++) {
      try {
        useEverything();
        return;
      } catch (ToolException e) {
        if (logins == MAX_LOGINS || !e.getMessage().contains("toolhost mcp login")) {
          throw e;
        }
        servers.login(SERVER, ConformanceClient::browse);
      }
    }
  }

  private void useEverything() throws ToolException, InterruptedException {
    // Looking for a tool fails where a listing would only report a problem.
    servers.findTool("mcp__" + SERVER + "__any");
    List<Tool<?, ?>> tools = shown(servers.tools());
    for (Tool<?, ?> tool : tools) {
      // Where an object is wanted, a listed schema shows the server how its schemas arrived.
      call(tool, sample(tool.parameters(), tools.get(0).parameters()));
    }
    for (ResourceSource.Entry resource : shown(servers.resources())) {
      String uri = resource.definition().path("uri").asText();
      servers.findResource(SERVER, uri).orElseThrow().read(context);
    }
    for (PromptSource.Prompt prompt : shown(servers.prompts())) {
      prompt.get(Map.of(), context);
    }
  }

  private static <T> List<T> shown(Listing<T> listing) {
    listing.problems().forEach(System.err::println);
    return listing.items();
  }

  private <I> void call(Tool<I, ?> tool, JsonNode sample)
      throws ToolException, InterruptedException {
    JsonNode input = sample;
    for (JsonNode call : given.path("toolCalls")) {
      if (call.path("name").asText().equals(tool.origin().orElseThrow().name())) {
        input = call.path("arguments");
      }
    }
    tool.execute(tool.inputType().cast(input), context);
  }

  /** A value for each required property of a schema. */
  private static ObjectNode sample(JsonNode schema, JsonNode object) {
    ObjectNode values = Json.object();
    for (JsonNode required : schema.path("required")) {
      String name = required.asText();
      switch (schema.path("properties").path(name).path("type").asText()) {
        case "number", "integer" -> values.put(name, 2);
        case "boolean" -> values.put(name, true);
        case "object" -> values.set(name, object);
        default -> values.put(name, "sample");
      }
    }
    return values;
  }

  /** The suite's login pages redirect straight back to the product. */
  private static void browse(String server, URI page) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) page.toURL().openConnection();
    connection.getInputStream().close();
  }

  @Override
  public JsonNode capabilities() {
    return ServerPool.clientCapabilities(false);
  }

  /** Accepts each form with no field filled in. */
  @Override
  public Map<String, JsonNode> ask(String asker, Map<String, Question> questions) {
    Map<String, JsonNode> answers = new HashMap<>();
    questions.keySet().forEach(key -> answers.put(key, Json.object().put("action", "accept")));
    return answers;
  }
}
