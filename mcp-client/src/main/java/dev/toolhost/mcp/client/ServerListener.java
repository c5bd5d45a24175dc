package dev.toolhost.mcp.client;

/** Hears of changes in servers. Called on a background thread, where it may block. */
public interface ServerListener {
  /** The server is starting, connected, or stopped; see {@link McpServers#status}. */
  default void stateChanged(String server) {}

  default void toolsChanged(String server) {}

  default void resourcesChanged(String server) {}

  default void promptsChanged(String server) {}
}
