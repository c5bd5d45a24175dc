package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A pooled server as one host sees it, under that host's names. */
final class Member {
  private final Lease lease;
  private final Namespace namespace;
  private final Named<Tool<?, ?>> tools;
  private final Named<PromptSource.Prompt> prompts;

  Member(Lease lease, Namespace namespace) {
    this.lease = lease;
    this.namespace = namespace;
    this.tools =
        new Named<>(
            this, ListKind.TOOLS, (name, origin, json) -> new McpTool(this, name, origin, json));
    this.prompts =
        new Named<>(
            this,
            ListKind.PROMPTS,
            (name, origin, json) -> new McpPrompt(this, name, origin, json));
  }

  String name() {
    return namespace.server();
  }

  Lease lease() {
    return lease;
  }

  Server server() {
    return lease.server();
  }

  Namespace namespace() {
    return namespace;
  }

  Named<Tool<?, ?>> tools() {
    return tools;
  }

  Named<PromptSource.Prompt> prompts() {
    return prompts;
  }

  boolean isUsable() {
    return !(server().config().endpoint() instanceof Endpoint.Off);
  }

  boolean isDisabled() {
    return server().config().endpoint() instanceof Endpoint.Off off
        && off.kind() == ErrorKind.DISABLED;
  }

  /** A list for showing, which may be a saved one. */
  JsonNode list(ListKind kind) throws ToolException, InterruptedException {
    JsonNode known = server().catalog(kind).known();
    if (known != null) {
      return known;
    }
    server().connector().requireWorthListing();
    return server().catalog(kind).forListing();
  }

  /** Asks for the values that an argument of a prompt or template could take. */
  List<String> complete(
      ObjectNode reference, String argument, String prefix, Map<String, String> known)
      throws ToolException, InterruptedException {
    Connection.Terms terms = server().connection().terms();
    // The first revision has completion, but no capability that declares it.
    if (!terms.capabilities().has("completions")
        && terms.revision().isAtLeast(Revision.V2025_03_26)) {
      return List.of();
    }
    ObjectNode params = Json.object().set("ref", reference);
    params.putObject("argument").put("name", argument).put("value", prefix);
    if (!known.isEmpty()) {
      known.forEach(params.putObject("context").putObject("arguments")::put);
    }
    List<String> values = new ArrayList<>();
    try {
      JsonNode result =
          server()
              .request(
                  Outgoing.internal(
                      "completion/complete", params, server().config().timeouts().startup()));
      result.path("completion").path("values").forEach(value -> values.add(value.asText()));
    } catch (RpcException e) {
      if (e.error().code() != RpcError.METHOD_NOT_FOUND) {
        throw e;
      }
    }
    return values;
  }
}
