package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.HeaderParameters;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.ToolJson;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A server's tool. Its schema, annotations and results pass through as they are. */
final class McpTool implements Tool<JsonNode, ToolResult> {
  private static final String SIZE_KEY = "anthropic/maxResultSizeChars";
  private static final int LARGEST_RESULT = 500_000;

  private final Member member;
  private final String name;
  private final McpOrigin origin;
  private final ObjectNode definition;
  private final JsonNode schema;
  private final ObjectNode metadata;
  private final boolean needsTask;
  private final List<HeaderParameters.Parameter> headerParameters;

  McpTool(Member member, String name, McpOrigin origin, ObjectNode definition)
      throws ToolException {
    this.member = member;
    this.name = name;
    this.origin = origin;
    this.definition = definition;
    this.schema =
        definition.path("inputSchema").isObject()
            ? definition.path("inputSchema")
            : Json.object().put("type", "object");
    this.metadata = ToolJson.metadata(definition);
    this.needsTask = definition.path("execution").path("taskSupport").asText().equals("required");
    if (needsTask) {
      // The task is run here, so to our own callers this is an ordinary tool.
      metadata.remove("execution");
    }
    boolean isRemote = member.server().config().endpoint() instanceof Endpoint.Remote;
    this.headerParameters = isRemote ? HeaderParameters.of(schema) : List.of();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return definition.path("description").asText("");
  }

  @Override
  public Class<JsonNode> inputType() {
    return JsonNode.class;
  }

  @Override
  public JsonNode parameters() {
    return schema;
  }

  @Override
  public ObjectNode metadata() {
    return metadata;
  }

  @Override
  public Optional<McpOrigin> origin() {
    return Optional.of(origin);
  }

  @Override
  public Duration timeout(JsonNode input) {
    return member.server().config().timeouts().total();
  }

  @Override
  public int maxResultSizeChars() {
    int wanted = Meta.get(definition, SIZE_KEY).asInt();
    return Math.max(Tool.super.maxResultSizeChars(), Math.min(wanted, LARGEST_RESULT));
  }

  @Override
  public ToolResult execute(JsonNode input, ToolContext context)
      throws ToolException, InterruptedException {
    try {
      return call(input, context.caller());
    } catch (RpcException e) {
      // A header mismatch means that the call did not run, and that our schema may be old.
      if (e.error().code() != McpErrors.HEADER_MISMATCH) {
        throw e;
      }
      member.server().catalog(ListKind.TOOLS).invalidate();
      if (member.tools().find(name) instanceof McpTool renewed
          && !renewed.headerParameters.equals(headerParameters)) {
        return renewed.call(input, context.caller());
      }
      throw e;
    }
  }

  private ToolResult call(JsonNode input, Caller caller)
      throws ToolException, InterruptedException {
    ObjectNode params = Json.object().put("name", origin.name()).set("arguments", input);
    Call call = new Call(member.server(), caller, !Hint.READ_ONLY.isClaimedBy(this));
    boolean asTask = needsTask && runsTasks(member.server().connection().terms());
    return ToolJson.fromJson(
        asTask ? call.runAsTask(params) : call.run("tools/call", params, headers(input)));
  }

  private static boolean runsTasks(Connection.Terms terms) {
    return !terms.revision().isModern()
        && terms.capabilities().at("/tasks/requests/tools").has("call");
  }

  private Map<String, String> headers(JsonNode input) {
    Map<String, String> headers = new HashMap<>();
    for (HeaderParameters.Parameter parameter : headerParameters) {
      parameter
          .valueIn(input)
          .ifPresent(value -> headers.put(parameter.header(), McpHeaders.encode(value)));
    }
    return headers;
  }
}
