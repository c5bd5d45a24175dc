package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Listing;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.UriTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** The resources of a host's servers, and which server a URI belongs to. */
final class ServerResources {
  private final List<Member> members;
  private final Executor threads;

  ServerResources(List<Member> members, Executor threads) {
    this.members = members;
    this.threads = threads;
  }

  Listing<ResourceSource.Entry> list(ListKind kind) throws InterruptedException {
    return Survey.of(
        members,
        threads,
        member -> {
          List<ResourceSource.Entry> entries = new ArrayList<>();
          for (JsonNode definition : member.list(kind)) {
            if (definition.path(kind.key()).isTextual()) {
              entries.add(new ResourceSource.Entry(member.name(), (ObjectNode) definition));
            }
          }
          return Listing.of(entries);
        });
  }

  /** The one server that lists the URI, or else the one that has a template for it. */
  Optional<Member> owner(String uri) throws ToolException, InterruptedException {
    long began = System.nanoTime();
    Listing<Member> found = search(uri, Catalog::forCall);
    if (found.items().isEmpty() && found.problems().isEmpty()) {
      found = search(uri, catalog -> catalog.afterMiss(began));
    }
    if (found.items().size() > 1) {
      List<String> names = found.items().stream().map(Member::name).toList();
      throw ToolException.invalidInput(
          "Several servers offer " + uri + ": " + String.join(", ", names) + ". Name the server.");
    }
    if (found.items().isEmpty() && !found.problems().isEmpty()) {
      throw new ToolException(
          ErrorKind.UNAVAILABLE,
          "No server that answered offers "
              + uri
              + ", but not all answered.\n"
              + String.join("\n", found.problems()));
    }
    return found.items().stream().findFirst();
  }

  Optional<Member> templateOwner(String template) throws InterruptedException {
    return having(ListKind.TEMPLATES, Catalog::forCall, template::equals).items().stream()
        .findFirst();
  }

  private interface Fetch {
    JsonNode from(Catalog catalog) throws ToolException, InterruptedException;
  }

  private Listing<Member> search(String uri, Fetch fetch) throws InterruptedException {
    Listing<Member> listed = having(ListKind.RESOURCES, fetch, uri::equals);
    if (!listed.items().isEmpty()) {
      return listed;
    }
    Listing<Member> matched =
        having(
            ListKind.TEMPLATES,
            fetch,
            template -> template.equals(uri) || new UriTemplate(template).match(uri).isPresent());
    return new Listing<>(
        matched.items(), listed.problems().isEmpty() ? matched.problems() : listed.problems());
  }

  private Listing<Member> having(ListKind kind, Fetch fetch, Predicate<String> wanted)
      throws InterruptedException {
    return Survey.of(
        members.stream().filter(Member::isUsable).toList(),
        threads,
        member -> {
          member.server().connector().requireWorthListing();
          for (JsonNode definition : fetch.from(member.server().catalog(kind))) {
            if (wanted.test(definition.path(kind.key()).asText())) {
              return Listing.of(List.of(member));
            }
          }
          return Listing.of(List.of());
        });
  }
}
