package dev.toolhost.runtime.extension;

import dev.toolhost.api.Listing;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.call.LiveConfiguration;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The plugins that one host's settings put in force. */
final class Plugins {
  /** A question for one plugin's source. */
  @FunctionalInterface
  interface Query<S, R> {
    R ask(S source) throws ToolException, InterruptedException;
  }

  private final LiveConfiguration configuration;
  private final Names names;
  private final Consumer<String> notices;
  private final LoadedPlugins loaded;
  private List<Plugin> inForce = List.of();
  private Listing<PluginTool<?, ?>> listing = Listing.of(List.of());
  private @Nullable Settings loadedFor;

  Plugins(
      LiveConfiguration configuration,
      Names names,
      LoadedPlugins loaded,
      Consumer<String> notices) {
    this.loaded = loaded;
    this.configuration = configuration;
    this.names = names;
    this.notices = notices;
  }

  synchronized Listing<PluginTool<?, ?>> list() {
    if (!configuration.last().settings().equals(loadedFor)) {
      try {
        load(configuration.current().settings());
      } catch (ToolException e) {
        return new Listing<>(List.of(), List.of(e.getMessage()));
      }
    }
    return listing;
  }

  synchronized <S> List<S> providers(Class<S> type) {
    list();
    List<S> providers = new ArrayList<>();
    inForce.forEach(plugin -> providers.addAll(plugin.sources(type)));
    return providers;
  }

  /** The listing, followed by what each source lists. One that throws is reported and left out. */
  <S, T> Listing<T> extend(Listing<T> start, Class<S> type, Query<S, Listing<T>> query)
      throws InterruptedException {
    List<T> items = new ArrayList<>(start.items());
    List<String> problems = new ArrayList<>(start.problems());
    for (S source : providers(type)) {
      try {
        Listing<T> more = query.ask(source);
        items.addAll(more.items());
        problems.addAll(more.problems());
      } catch (InterruptedException e) {
        throw e;
      } catch (Throwable e) {
        problems.add(Plugin.failure(source, e));
      }
    }
    return new Listing<>(items, problems);
  }

  /** The first source's answer. One that breaks hides no other's. */
  <S, T> Optional<T> first(Class<S> type, Query<S, Optional<T>> query)
      throws ToolException, InterruptedException {
    for (S source : providers(type)) {
      try {
        Optional<T> answer = query.ask(source);
        if (answer.isPresent()) {
          return answer;
        }
      } catch (ToolException | InterruptedException e) {
        throw e;
      } catch (Throwable e) {
        notices.accept(Plugin.failure(source, e));
      }
    }
    return Optional.empty();
  }

  private void load(Settings settings) {
    List<Plugin> fresh = new ArrayList<>();
    Map<String, PluginTool<?, ?>> tools = new LinkedHashMap<>();
    List<String> problems = new ArrayList<>();
    for (Folder folder : Folder.inForce(settings)) {
      Set<String> inThisFolder = new HashSet<>();
      for (Path jar : folder.jars()) {
        try {
          Plugin plugin = loaded.get(jar, names);
          fresh.add(plugin);
          problems.addAll(plugin.problems());
          for (PluginTool<?, ?> tool : plugin.tools()) {
            tools.putIfAbsent(tool.name(), tool);
            if (!inThisFolder.add(tool.name())) {
              problems.add(
                  jar
                      + ": its tool "
                      + tool.name()
                      + " is not used, since an earlier one has that name.");
            }
          }
        } catch (IOException e) {
          problems.add(
              jar + " is not used. It cannot be read as a jar: " + ToolException.reason(e) + ".");
        }
      }
    }
    inForce = fresh;
    listing = new Listing<>(List.copyOf(tools.values()), problems);
    loadedFor = settings;
  }
}
