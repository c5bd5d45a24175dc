package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.HeaderParameters;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Meta;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks that a modern request's headers say what its body says, since proxies act on them. */
record MirroredHeaders(Headers headers) {
  /** The request's terms, if its headers agree with it. */
  Terms check(Message.Request request) throws RpcException {
    JsonNode version = Meta.get(request.params(), Meta.PROTOCOL_VERSION);
    if (version.isTextual()) {
      require(McpHeaders.PROTOCOL_VERSION, version.asText());
    }
    Terms terms = Terms.ofRequest(request.params());
    require(McpHeaders.METHOD, request.method());
    Optional<String> name = McpHeaders.nameOf(request.method(), request.params());
    if (name.isPresent()) {
      require(McpHeaders.NAME, name.get());
    }
    return terms;
  }

  void check(Tool<?, ?> tool, JsonNode arguments) throws RpcException {
    List<HeaderParameters.Parameter> parameters;
    try {
      parameters = HeaderParameters.of(tool.parameters());
    } catch (ToolException invalidAnnotation) {
      // No client can know what to send for such a schema.
      return;
    }
    for (HeaderParameters.Parameter parameter : parameters) {
      require(parameter.header(), parameter.valueIn(arguments).orElse(null));
    }
  }

  private void require(String header, @Nullable String expected) throws RpcException {
    // A proxy that goes by the method or the version does not decode them.
    boolean mayBeEncoded =
        header.equals(McpHeaders.NAME) || header.startsWith(McpHeaders.PARAM_PREFIX);
    List<Optional<String>> given =
        headers.getOrDefault(header, List.of()).stream()
            .map(String::strip)
            .map(value -> mayBeEncoded ? McpHeaders.decode(value) : Optional.of(value))
            .toList();
    if (!given.equals(expected == null ? List.of() : List.of(Optional.of(expected)))) {
      throw Refusals.of(
          McpErrors.HEADER_MISMATCH,
          "The "
              + header
              + " header "
              + (given.isEmpty() ? "is missing." : "does not match the request's body."));
    }
  }
}
