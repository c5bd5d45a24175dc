package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import java.util.List;
import java.util.Map;

/** A URI on a server, listed or not: a tool's result may link to one that is not. */
record McpResource(Server server, String uri) implements ResourceSource.Found {
  @Override
  public List<Access> accesses() {
    return List.of(new Access.ServerResource(server.config().name(), uri));
  }

  @Override
  public ObjectNode read(ToolContext context) throws ToolException, InterruptedException {
    try {
      return new Call(server, context.caller())
          .run("resources/read", Json.object().put("uri", uri), Map.of());
    } catch (RpcException e) {
      if (e.error().code() != McpErrors.RESOURCE_NOT_FOUND) {
        throw e;
      }
      // A missing resource fails the same way in both eras.
      throw new RpcException(
          new RpcError(RpcError.INVALID_PARAMS, e.error().message(), e.error().data()),
          e.getMessage());
    }
  }
}
