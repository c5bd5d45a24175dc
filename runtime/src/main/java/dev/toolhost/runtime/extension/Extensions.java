package dev.toolhost.runtime.extension;

import dev.toolhost.api.Listing;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolSource;
import dev.toolhost.runtime.call.LiveConfiguration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a host's extension folders supply. Nothing is read, or even made, until it is asked for. */
public final class Extensions implements ToolSource, AutoCloseable {
  private record Parts(
      ExtensionTools tools, ExtensionResources resources, ExtensionPrompts prompts) {}

  private final LiveConfiguration configuration;
  private final List<Tool<?, ?>> fixed;
  private final List<ResourceKind> kinds;
  private final Consumer<String> notices;
  private final boolean ownsPlugins;
  private @Nullable LoadedPlugins loaded;
  private @Nullable Parts parts;

  /**
   * Reads nothing.
   *
   * @param fixed the host's own tools, whose names no extension may take
   * @param kinds what may back a resource, beyond text and a file
   * @param shared plugins that outlive this host, or null
   */
  public Extensions(
      LiveConfiguration configuration,
      List<Tool<?, ?>> fixed,
      List<ResourceKind> kinds,
      @Nullable LoadedPlugins shared,
      Consumer<String> notices) {
    this.ownsPlugins = shared == null;
    this.loaded = shared;
    this.configuration = configuration;
    this.fixed = List.copyOf(fixed);
    this.kinds = List.copyOf(kinds);
    this.notices = notices;
  }

  @Override
  public Listing<Tool<?, ?>> tools() {
    return parts().tools().tools();
  }

  @Override
  public Optional<Tool<?, ?>> findTool(String name) throws ToolException {
    return name.startsWith(McpOrigin.PREFIX) ? Optional.empty() : parts().tools().findTool(name);
  }

  @Override
  public List<String> knownToolNames() {
    return tools().items().stream().filter(Tool::isEnabled).map(Tool::name).toList();
  }

  /** Whether anything offers resources, even a broken file or one that waits for trust. */
  public boolean hasResources() {
    return parts().resources().exist();
  }

  public ResourceSource resources() {
    return parts().resources();
  }

  public PromptSource prompts() {
    return parts().prompts();
  }

  private synchronized Parts parts() {
    if (parts == null) {
      Set<String> taken = new HashSet<>();
      fixed.forEach(tool -> taken.add(tool.name()));
      Names names = new Names(taken);
      loaded = Objects.requireNonNullElseGet(loaded, LoadedPlugins::new);
      Plugins plugins = new Plugins(configuration, names, loaded, notices);
      ExtensionResources resources = new ExtensionResources(configuration, kinds, plugins);
      parts =
          new Parts(
              new ExtensionTools(configuration, names, plugins, notices),
              resources,
              new ExtensionPrompts(configuration, names, plugins, resources));
    }
    return parts;
  }

  @Override
  public synchronized void close() {
    if (ownsPlugins && loaded != null) {
      loaded.close();
    }
  }
}
