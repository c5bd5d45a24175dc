package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.ToolJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the workspace offers. Every list comes in one page, and may have to start servers. */
final class Listings {
  private static final int MAX_COMPLETIONS = 100;

  private final Workspace workspace;
  private final Consumer<String> notices;
  private final boolean lazy;

  Listings(Workspace workspace, Consumer<String> notices, boolean lazy) {
    this.workspace = workspace;
    this.notices = notices;
    this.lazy = lazy;
  }

  ObjectNode tools(Incoming request) throws ToolException, InterruptedException {
    if (lazy) {
      List<ObjectNode> two =
          List.of(ToolJson.definition(new ToolSearch(workspace.host())), CallTool.definition());
      return page(request, "tools", Listing.of(two), definition -> definition);
    }
    return page(
        request,
        "tools",
        workspace.host().tools(),
        tool -> Presentation.definition(tool, request.terms()));
  }

  ObjectNode prompts(Incoming request) throws ToolException, InterruptedException {
    return page(request, "prompts", workspace.prompts().list(), PromptSource.Prompt::definition);
  }

  ObjectNode resources(Incoming request, boolean templates)
      throws ToolException, InterruptedException {
    return page(
        request,
        templates ? "resourceTemplates" : "resources",
        workspace.resources().list(templates),
        ResourceSource.Entry::definition);
  }

  private <T> ObjectNode page(
      Incoming request, String key, Listing<T> listing, Function<T, ObjectNode> definition)
      throws RpcException {
    if (!request.params().path("cursor").asText("").isEmpty()) {
      throw Refusals.invalid("That cursor is not one of toolhost's. Every list comes in one page.");
    }
    ObjectNode result = Json.object();
    ArrayNode items = result.putArray(key);
    for (T item : listing.items()) {
      items.add(definition.apply(item));
    }
    for (String problem : listing.problems()) {
      notices.accept(problem);
      result.withObjectProperty(Meta.FIELD).withArrayProperty("dev.toolhost/problems").add(problem);
    }
    return result;
  }

  ObjectNode complete(JsonNode params) throws ToolException, InterruptedException {
    JsonNode reference = params.path("ref");
    String argument = Refusals.requireText(params.path("argument"), "name");
    String prefix = params.path("argument").path("value").asText();
    Map<String, String> known = new LinkedHashMap<>();
    params
        .path("context")
        .path("arguments")
        .properties()
        .forEach(field -> known.put(field.getKey(), field.getValue().asText()));
    List<String> values =
        switch (reference.path("type").asText()) {
          case "ref/prompt" ->
              workspace
                  .prompts()
                  .complete(Refusals.requireText(reference, "name"), argument, prefix, known);
          case "ref/resource" ->
              workspace
                  .resources()
                  .complete(Refusals.requireText(reference, "uri"), argument, prefix, known);
          default ->
              throw Refusals.invalid("\"ref\" must have the type ref/prompt or ref/resource.");
        };
    ObjectNode completion = Json.object().put("hasMore", values.size() > MAX_COMPLETIONS);
    values.stream().limit(MAX_COMPLETIONS).forEach(completion.putArray("values")::add);
    return Json.object().set("completion", completion);
  }
}
