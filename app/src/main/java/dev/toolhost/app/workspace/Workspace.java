package dev.toolhost.app.workspace;

import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.client.ListMcpResources;
import dev.toolhost.mcp.client.McpServers;
import dev.toolhost.mcp.client.ReadMcpResource;
import dev.toolhost.mcp.client.ServerPool;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.file.SafeFiles;
import dev.toolhost.tools.BuiltinTools;
import java.nio.file.Path;
import java.util.List;

/** A host with everything that its settings ask for, kept in step with them. */
public final class Workspace implements AutoCloseable {
  private final ServerPool pool;
  private final McpServers mcp;
  private final ToolHost host;

  /**
   * Starts no server.
   *
   * @param sampling whether callers may be able to answer a server's sampling request
   */
  public Workspace(HostBuilder builder, boolean sampling) throws ToolException {
    Path home = builder.request().home();
    pool = new ServerPool(home, new SafeFiles(home), ServerPool.clientCapabilities(sampling));
    mcp = new McpServers(pool);
    host =
        builder
            .tools(BuiltinTools.all())
            .tool(new ListMcpResources(this::resourceSources))
            .tool(new ReadMcpResource(this::resourceSources))
            .source(mcp)
            .build();
    host.configuration()
        .follow(configuration -> ServerWiring.apply(configuration, mcp, host.processes()));
  }

  public ToolHost host() {
    return host;
  }

  public McpServers mcp() {
    return mcp;
  }

  public List<ResourceSource> resourceSources() {
    return mcp.hasServers() ? List.of(mcp) : List.of();
  }

  public Prompts prompts() {
    return new Prompts(List.of(mcp), host.configuration());
  }

  @Override
  public void close() {
    host.closeSessions();
    mcp.close();
    pool.close();
    host.close();
  }
}
