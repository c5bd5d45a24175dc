package dev.toolhost.app.workspace;

import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.extension.ResourceKinds;
import dev.toolhost.mcp.client.ListMcpResources;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.mcp.client.ReadMcpResource;
import dev.toolhost.mcp.client.ServerPool;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.file.SafeFiles;
import dev.toolhost.tools.BuiltinTools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A host with everything that its settings ask for, kept in step with them. */
public final class Workspace implements AutoCloseable {
  private final ServerPool pool;
  private final @Nullable Shared shared;
  private final McpServers mcp;
  private final ToolHost host;

  /**
   * Starts no server.
   *
   * @param sampling whether callers may be able to answer a server's sampling request
   */
  public Workspace(HostBuilder builder, boolean sampling) throws ToolException {
    this(builder, ownPool(builder.request().home(), sampling), null);
  }

  /** A workspace whose servers may be running already, and outlive it. */
  public Workspace(HostBuilder builder, Shared shared) throws ToolException {
    this(
        builder.binder(shared.schemas()).plugins(shared.plugins()),
        shared.servers().pool(),
        shared);
  }

  private Workspace(HostBuilder builder, ServerPool pool, @Nullable Shared shared)
      throws ToolException {
    this.pool = pool;
    this.shared = shared;
    mcp = new McpServers(pool, server -> resources().isDenied(server));
    host =
        builder
            .tools(shared == null ? BuiltinTools.all() : shared.builtins())
            .tool(new ListMcpResources(this::resourceSources))
            .tool(new ReadMcpResource(this::resourceSources))
            .resourceKinds(ResourceKinds.all())
            .source(mcp)
            .build();
    ProcessStarter processes = shared == null ? host.processes() : shared.servers().processes();
    host.configuration().follow(configuration -> ServerWiring.apply(configuration, mcp, processes));
  }

  private static ServerPool ownPool(Path home, boolean sampling) {
    return new ServerPool(home, new SafeFiles(home), ServerPool.clientCapabilities(sampling));
  }

  public ToolHost host() {
    return host;
  }

  public McpServers mcp() {
    return mcp;
  }

  /** No rule has filtered these. For that, see {@link #resources}. */
  public List<ResourceSource> resourceSources() {
    List<ResourceSource> sources = new ArrayList<>();
    if (host.extensions().hasResources()) {
      sources.add(host.extensions().resources());
    }
    if (mcp.hasServers()) {
      sources.add(mcp);
    }
    return sources;
  }

  public Resources resources() {
    return new Resources(this::resourceSources, host.configuration());
  }

  public Prompts prompts() {
    return new Prompts(List.of(host.extensions().prompts(), mcp), host.configuration());
  }

  @Override
  public void close() {
    host.closeSessions();
    if (shared != null) {
      shared.servers().keep(host.configuration().last(), mcp);
    }
    mcp.close();
    if (shared == null) {
      pool.close();
    }
    host.close();
  }
}
