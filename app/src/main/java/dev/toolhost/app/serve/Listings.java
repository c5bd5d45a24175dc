package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Prompts;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.ToolJson;
import dev.toolhost.runtime.permission.Policy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
    Policy policy = workspace.host().configuration().current().policy();
    Map<String, ResourceSource.Entry> entries = new LinkedHashMap<>();
    List<String> problems = new ArrayList<>();
    for (ResourceSource source :
        policy.hides("ListMcpResources", null)
            ? List.<ResourceSource>of()
            : workspace.resourceSources()) {
      Listing<ResourceSource.Entry> listing = templates ? source.templates() : source.resources();
      problems.addAll(listing.problems());
      for (ResourceSource.Entry entry : listing.items()) {
        if (!isHidden(entry, policy)) {
          entries.putIfAbsent(
              entry.definition().path(templates ? "uriTemplate" : "uri").asText(), entry);
        }
      }
    }
    return page(
        request,
        templates ? "resourceTemplates" : "resources",
        new Listing<>(List.copyOf(entries.values()), problems),
        ResourceSource.Entry::definition);
  }

  private static boolean isHidden(ResourceSource.Entry entry, Policy policy) {
    String server = entry.server();
    McpOrigin anyTool = server == null ? null : new McpOrigin(server, "");
    return anyTool != null && policy.hides(anyTool.fullName(), anyTool);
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
    Policy policy = workspace.host().configuration().current().policy();
    List<String> values = List.of();
    switch (reference.path("type").asText()) {
      case "ref/prompt" -> {
        PromptSource.Prompt prompt =
            workspace.prompts().find(Refusals.requireText(reference, "name"));
        if (!policy.hides(Prompts.nameOf(prompt), prompt.origin().orElse(null))) {
          values = prompt.complete(argument, prefix, known);
        }
      }
      case "ref/resource" -> {
        String template = Refusals.requireText(reference, "uri");
        ResourceSource owner = policy.hides(Calls.READER, null) ? null : ownerOf(template, policy);
        values = owner == null ? values : owner.completeResource(template, argument, prefix, known);
      }
      default -> throw Refusals.invalid("\"ref\" must have the type ref/prompt or ref/resource.");
    }
    ObjectNode completion = Json.object().put("hasMore", values.size() > MAX_COMPLETIONS);
    values.stream().limit(MAX_COMPLETIONS).forEach(completion.putArray("values")::add);
    return Json.object().set("completion", completion);
  }

  private @Nullable ResourceSource ownerOf(String template, Policy policy)
      throws InterruptedException {
    for (ResourceSource source : workspace.resourceSources()) {
      for (ResourceSource.Entry entry : source.templates().items()) {
        if (entry.definition().path("uriTemplate").asText().equals(template)) {
          return isHidden(entry, policy) ? null : source;
        }
      }
    }
    return null;
  }
}
