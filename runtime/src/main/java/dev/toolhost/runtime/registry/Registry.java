package dev.toolhost.runtime.registry;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Listing;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every tool that a host knows: fixed ones first, then those of each source in turn. */
public final class Registry {
  private final Map<String, Tool<?, ?>> fixed = new LinkedHashMap<>();
  private final List<ToolSource> sources;

  public Registry(List<Tool<?, ?>> tools, List<ToolSource> sources) {
    for (Tool<?, ?> tool : tools) {
      if (fixed.putIfAbsent(tool.name(), tool) != null) {
        throw new IllegalArgumentException("Two tools are named " + tool.name() + ".");
      }
    }
    this.sources = List.copyOf(sources);
  }

  /**
   * The enabled tool of this name. A near miss is suggested, never returned.
   *
   * @param toRun false if a remembered definition will do
   */
  public Tool<?, ?> find(String name, boolean toRun) throws ToolException, InterruptedException {
    Tool<?, ?> tool = fixed.get(name);
    for (int i = 0; tool == null && i < sources.size(); i++) {
      tool = (toRun ? sources.get(i).findTool(name) : sources.get(i).peekTool(name)).orElse(null);
    }
    if (tool == null) {
      throw new ToolException(
          ErrorKind.UNKNOWN_TOOL,
          "There is no tool named \""
              + name
              + "\"."
              + NearMiss.hint(name, knownNames())
              + " List them with: toolhost tools");
    }
    if (!tool.isEnabled()) {
      throw new ToolException(
          ErrorKind.DISABLED,
          name + " is disabled here. List the enabled tools with: toolhost tools");
    }
    return tool;
  }

  /** Every enabled tool, starting whatever that takes. */
  public Listing<Tool<?, ?>> list() throws InterruptedException {
    Map<String, Tool<?, ?>> all = new LinkedHashMap<>(fixed);
    List<String> problems = new ArrayList<>();
    for (ToolSource source : sources) {
      Listing<Tool<?, ?>> listing = source.tools();
      listing.items().forEach(tool -> all.putIfAbsent(tool.name(), tool));
      problems.addAll(listing.problems());
    }
    all.values().removeIf(tool -> !tool.isEnabled());
    return new Listing<>(List.copyOf(all.values()), problems);
  }

  /** The names that are known without starting anything. */
  public List<String> knownNames() {
    List<String> names = new ArrayList<>();
    for (Tool<?, ?> tool : fixed.values()) {
      if (tool.isEnabled()) {
        names.add(tool.name());
      }
    }
    sources.forEach(source -> names.addAll(source.knownToolNames()));
    return names;
  }
}
