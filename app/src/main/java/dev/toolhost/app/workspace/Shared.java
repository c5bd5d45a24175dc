package dev.toolhost.app.workspace;

import dev.toolhost.api.Tool;
import dev.toolhost.runtime.extension.LoadedPlugins;
import dev.toolhost.runtime.registry.InputBinder;
import dev.toolhost.tools.BuiltinTools;
import java.util.List;

/** What workspaces in one process can have in common, because no caller or setting changes it. */
public record Shared(
    SharedServers servers, List<Tool<?, ?>> builtins, InputBinder schemas, LoadedPlugins plugins) {
  public Shared(SharedServers servers) {
    this(servers, BuiltinTools.all(), new InputBinder(), new LoadedPlugins());
  }
}
