package dev.toolhost.mcp.client;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Content;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one resource from whichever source has it. */
public final class ReadMcpResource extends ResourceTool<ReadMcpResource.Input> {
  /** Which resource to read. */
  public record Input(
      @JsonPropertyDescription("A listed URI, or a template with its variables filled in.")
          String uri,
      @JsonPropertyDescription("The MCP server. Needed if several offer the URI, or none lists it.")
          @Nullable String server) {}

  /** What {@link #accesses} found, so that the resource that was judged is the one that is read. */
  private record Lookup(
      Input input, ResourceSource.@Nullable Found found, @Nullable ToolException failure) {}

  private final Map<ToolContext, Lookup> lookups = Collections.synchronizedMap(new WeakHashMap<>());

  public ReadMcpResource(Supplier<List<ResourceSource>> sources) {
    super(sources);
  }

  @Override
  public String name() {
    return "ReadMcpResource";
  }

  @Override
  public String description() {
    return "Reads a resource from an MCP server by URI. Find URIs with ListMcpResources.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.READ_ONLY, Hint.IDEMPOTENT, Hint.OPEN_WORLD);
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    try {
      ResourceSource.Found found = find(input.server(), input.uri());
      lookups.put(context, new Lookup(input, found, null));
      return found.accesses();
    } catch (ToolException e) {
      lookups.put(context, new Lookup(input, null, e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return List.of();
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    List<Content> content = new ArrayList<>();
    for (JsonNode part : judged(input, context).read(context).path("contents")) {
      content.add(new Content(Json.object().put("type", "resource").set("resource", part)));
    }
    return ToolResult.ofContent(content);
  }

  private ResourceSource.Found judged(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    Lookup lookup = lookups.remove(context);
    if (lookup != null
        && lookup.input().uri().equals(input.uri())
        && Objects.equals(lookup.input().server(), input.server())) {
      if (lookup.found() == null) {
        throw Objects.requireNonNull(lookup.failure());
      }
      return lookup.found();
    }
    ResourceSource.Found found = find(input.server(), input.uri());
    for (Access access : found.accesses()) {
      context.check(access);
    }
    return found;
  }

  /** A source that fails hides no other's resources. */
  private ResourceSource.Found find(@Nullable String server, String uri)
      throws ToolException, InterruptedException {
    ToolException failure = null;
    for (ResourceSource source : sources()) {
      try {
        Optional<ResourceSource.Found> found = source.findResource(server, uri);
        if (found.isPresent()) {
          return found.get();
        }
      } catch (ToolException e) {
        failure = e;
      }
    }
    throw failure != null
        ? failure
        : ToolException.invalidInput(
            "No resource or template matches "
                + uri
                + ". See ListMcpResources, or name the server to ask it for an unlisted URI.");
  }
}
