package dev.toolhost.mcp.client;

import dev.toolhost.api.Listing;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every source of resources, taken together. */
final class ResourceSources {
  private final Supplier<List<ResourceSource>> sources;

  ResourceSources(Supplier<List<ResourceSource>> sources) {
    this.sources = sources;
  }

  boolean exist() {
    for (ResourceSource source : sources.get()) {
      if (!(source instanceof McpServers servers) || servers.hasServers()) {
        return true;
      }
    }
    return false;
  }

  Listing<ResourceSource.Entry> list(@Nullable String server, ListKind kind)
      throws ToolException, InterruptedException {
    List<ResourceSource.Entry> items = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (ResourceSource source : sources.get()) {
      if (server != null && source instanceof McpServers servers) {
        return servers.listOn(server, kind);
      }
      Listing<ResourceSource.Entry> listing =
          kind == ListKind.RESOURCES ? source.resources() : source.templates();
      items.addAll(listing.items());
      problems.addAll(listing.problems());
    }
    items.removeIf(entry -> server != null && !server.equals(entry.server()));
    return new Listing<>(items, problems);
  }

  /** A source that fails hides no other's resources. */
  ResourceSource.Found find(@Nullable String server, String uri)
      throws ToolException, InterruptedException {
    ToolException failure = null;
    for (ResourceSource source : sources.get()) {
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
