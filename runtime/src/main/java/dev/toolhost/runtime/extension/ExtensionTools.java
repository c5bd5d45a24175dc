package dev.toolhost.runtime.extension;

import dev.toolhost.api.Listing;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.call.LiveConfiguration;
import dev.toolhost.runtime.settings.Settings;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The YAML tools, and then the plugins' tools. A call to one of the former opens no plugin. */
final class ExtensionTools {
  private final LiveConfiguration configuration;
  private final Shelf<CommandTool> commands;
  private final Plugins plugins;
  private final Consumer<String> notices;

  ExtensionTools(
      LiveConfiguration configuration, Names names, Plugins plugins, Consumer<String> notices) {
    this.configuration = configuration;
    this.commands =
        new Shelf<>(
            configuration,
            "tools",
            "name",
            (declaration, folder) -> new CommandTool(declaration, folder, names, configuration));
    this.plugins = plugins;
    this.notices = notices;
  }

  Listing<Tool<?, ?>> tools() {
    Listing<CommandTool> declared = commands.list();
    Listing<PluginTool<?, ?>> compiled = plugins.list();
    Map<String, Tool<?, ?>> tools = new LinkedHashMap<>();
    Set<String> problems = new LinkedHashSet<>(declared.problems());
    problems.addAll(compiled.problems());
    declared.items().forEach(tool -> tools.put(tool.name(), tool));
    for (PluginTool<?, ?> tool : compiled.items()) {
      try {
        tool.askIfEnabled();
      } catch (ToolException e) {
        problems.add(e.getMessage());
      }
      if (tools.putIfAbsent(tool.name(), tool) != null) {
        problems.add(
            "The plugin class "
                + tool.className()
                + " is not used: a YAML tool is also named "
                + tool.name()
                + ".");
      }
    }
    return new Listing<>(List.copyOf(tools.values()), List.copyOf(problems));
  }

  Optional<Tool<?, ?>> findTool(String name) throws ToolException {
    CommandTool declared = commands.find(name, name::equals).orElse(null);
    if (declared != null) {
      declared.requireEnabled();
      return Optional.of(declared);
    }
    for (PluginTool<?, ?> tool : plugins.list().items()) {
      if (tool.name().equals(name)) {
        tool.askIfEnabled();
        return Optional.of(tool);
      }
    }
    commands.refuseIfWaiting(name, name::equals);
    Settings settings = configuration.last().settings();
    for (Folder folder : Folder.waiting(settings)) {
      if (!folder.jars().isEmpty()) {
        // Only running a plugin would tell the names of its tools.
        throw Folder.untrusted(
            "No tool in use is named \"" + name + "\". It may be in a plugin of", settings);
      }
    }
    // One of the extensions that did not load may be the one that was meant.
    tools().problems().forEach(notices);
    return Optional.empty();
  }
}
