package dev.toolhost.runtime.extension;

import dev.toolhost.api.Listing;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.UriTemplate;
import dev.toolhost.runtime.call.LiveConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The resources in {@code resources/*.yaml}, and then those of plugins. A fixed URI wins over a
 * template that also fits.
 */
final class ExtensionResources implements ResourceSource {
  private final LiveConfiguration configuration;
  private final Shelf<DeclaredResource> shelf;
  private final Plugins plugins;

  ExtensionResources(
      LiveConfiguration configuration, List<ResourceKind> moreKinds, Plugins plugins) {
    List<ResourceKind> kinds = new ArrayList<>(List.of(new FileKind()));
    kinds.addAll(moreKinds);
    this.configuration = configuration;
    this.shelf =
        new Shelf<>(
            configuration,
            "resources",
            "uri",
            (resource, folder) -> new DeclaredResource(resource, kinds));
    this.plugins = plugins;
  }

  boolean exist() {
    return shelf.hasFiles() || !plugins.providers(ResourceSource.class).isEmpty();
  }

  @Override
  public Listing<Entry> resources() throws InterruptedException {
    return plugins.extend(declared(false), ResourceSource.class, ResourceSource::resources);
  }

  @Override
  public Listing<Entry> templates() throws InterruptedException {
    return plugins.extend(declared(true), ResourceSource.class, ResourceSource::templates);
  }

  private Listing<Entry> declared(boolean templates) {
    Listing<DeclaredResource> all = shelf.list();
    List<Entry> entries = new ArrayList<>();
    for (DeclaredResource resource : all.items()) {
      if (resource.isTemplate() == templates) {
        entries.add(new Entry(null, resource.definition().deepCopy()));
      }
    }
    return new Listing<>(entries, all.problems());
  }

  @Override
  public Optional<Found> findResource(@Nullable String server, String uri)
      throws ToolException, InterruptedException {
    if (server != null) {
      return Optional.empty();
    }
    Predicate<String> fits = template -> new UriTemplate(template).match(uri).isPresent();
    Optional<DeclaredResource> resource = shelf.find(uri, fits);
    Optional<Found> found =
        resource.isPresent()
            ? resource.get().at(uri, configuration.last().settings())
            : plugins.first(ResourceSource.class, source -> source.findResource(null, uri));
    if (found.isEmpty()) {
      shelf.refuseIfWaiting(uri, fits);
    }
    return found;
  }

  @Override
  public List<String> completeResource(
      String template, String variable, String prefix, Map<String, String> known)
      throws ToolException, InterruptedException {
    return plugins
        .first(
            ResourceSource.class,
            source ->
                Optional.of(source.completeResource(template, variable, prefix, known))
                    .filter(values -> !values.isEmpty()))
        .orElse(List.of());
  }

  @Override
  public Optional<Runnable> subscribe(String uri, Runnable listener)
      throws ToolException, InterruptedException {
    return plugins.first(ResourceSource.class, source -> source.subscribe(uri, listener));
  }
}
