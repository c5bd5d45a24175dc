package dev.toolhost.mcp.client;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists the resources and templates of every source. */
public final class ListMcpResources extends ResourceTool<ListMcpResources.Input> {
  /** Which resources to list. */
  public record Input(
      @JsonPropertyDescription("Only this MCP server's.") @Nullable String server) {}

  public ListMcpResources(Supplier<List<ResourceSource>> sources) {
    super(sources);
  }

  @Override
  public String name() {
    return "ListMcpResources";
  }

  @Override
  public String description() {
    return "Lists the resources and URI templates that MCP servers offer. Read one with ReadMcpResource.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.READ_ONLY, Hint.IDEMPOTENT);
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of();
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    ObjectNode structured = Json.object();
    List<String> lines = new ArrayList<>();
    Set<String> problems = new LinkedHashSet<>();
    for (ListKind kind : List.of(ListKind.RESOURCES, ListKind.TEMPLATES)) {
      Listing<ResourceSource.Entry> listing = list(input.server(), kind);
      ArrayNode items = structured.putArray(kind.field());
      for (ResourceSource.Entry entry : listing.items()) {
        ObjectNode item = items.addObject().setAll(entry.definition());
        if (entry.server() != null) {
          item.put("server", entry.server());
        }
        lines.add(line(entry, kind));
      }
      problems.addAll(listing.problems());
    }
    boolean failed = lines.isEmpty() && !problems.isEmpty();
    if (lines.isEmpty() && problems.isEmpty()) {
      lines.add("No resources.");
    }
    for (String problem : problems) {
      structured.withArrayProperty("problems").add(problem);
      lines.add("Not listed: " + problem);
    }
    ToolResult result = ToolResult.ofText(String.join("\n", lines)).withStructured(structured);
    return failed ? result.asError() : result;
  }

  private Listing<ResourceSource.Entry> list(@Nullable String server, ListKind kind)
      throws ToolException, InterruptedException {
    List<ResourceSource.Entry> items = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (ResourceSource source : sources()) {
      if (server == null) {
        Listing<ResourceSource.Entry> listing =
            kind == ListKind.RESOURCES ? source.resources() : source.templates();
        items.addAll(listing.items());
        problems.addAll(listing.problems());
      } else if (source instanceof McpServers servers) {
        return servers.listOn(server, kind);
      }
    }
    return new Listing<>(items, problems);
  }

  private static String line(ResourceSource.Entry entry, ListKind kind) {
    JsonNode definition = entry.definition();
    StringBuilder line = new StringBuilder(definition.path(kind.key()).asText());
    if (entry.server() != null) {
      line.append("  [").append(entry.server()).append(']');
    }
    for (String key : List.of("name", "mimeType", "description")) {
      String value = definition.path(key).asText("");
      if (!value.isBlank()) {
        line.append("  ").append(value.strip().replace('\n', ' '));
      }
    }
    return line.toString();
  }
}
