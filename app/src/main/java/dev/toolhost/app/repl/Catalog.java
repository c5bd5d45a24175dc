package dev.toolhost.app.repl;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.client.ServerListener;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.permission.Policy;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What can be called or read, for use between keystrokes. It connects the servers and follows their
 * lists in the background, so that typing never waits for one.
 */
final class Catalog implements AutoCloseable {
  /** How long Tab waits for something that only a server knows. */
  private static final long PATIENCE_MILLIS = 1_500;

  private final Workspace workspace;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new DaemonThreads("toolhost-repl"));
  private final AtomicBoolean outdated = new AtomicBoolean();
  private final AtomicBoolean renewed = new AtomicBoolean();
  private final CountDownLatch firstIndex = new CountDownLatch(1);
  private final Runnable stopListening;
  private volatile Map<String, Tool<?, ?>> tools = Map.of();

  Catalog(Workspace workspace) {
    this.workspace = workspace;
    this.stopListening =
        workspace
            .mcp()
            .addListener(
                new ServerListener() {
                  @Override
                  public void toolsChanged(String server) {
                    later(() -> list(server));
                  }

                  @Override
                  public void stateChanged(String server) {
                    later(() -> list(server));
                  }
                });
  }

  /** Connects the servers, now and whenever settings change. */
  void start() {
    workspace.host().configuration().follow(configuration -> connect());
  }

  Workspace workspace() {
    return workspace;
  }

  /** In listing order. */
  Collection<Tool<?, ?>> tools() {
    ask(() -> List.of(firstIndex.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)));
    return tools.values();
  }

  /** Whether the tools were read again since this was last asked. */
  boolean wasRenewed() {
    return renewed.getAndSet(false);
  }

  /** In any accepted spelling. */
  Optional<Tool<?, ?>> tool(String name) {
    return Optional.ofNullable(tools.get(McpOrigin.normalize(name)));
  }

  /** The answer, or nothing if it fails or is slow. A slow one goes on, and is ready next time. */
  <T> List<T> ask(Callable<List<T>> question) {
    try {
      return threads.submit(question).get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException unanswered) {
      return List.of();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return List.of();
    }
  }

  private void connect() {
    later(
        () -> {
          // The saved lists come first, so that Tab works while the servers take the cores.
          var indexed = index();
          for (ServerStatus server : workspace.mcp().status()) {
            if (server.state() == ServerStatus.State.IDLE) {
              workspace.mcp().prestart(prefixOf(server.name()));
            }
          }
          return indexed;
        });
  }

  /** Takes in one server's tools as soon as it connects, without waiting for the others. */
  private boolean list(String name) throws ToolException, InterruptedException {
    for (ServerStatus server : workspace.mcp().status()) {
      if (server.name().equals(name) && server.state() == ServerStatus.State.CONNECTED) {
        // Looking for any tool of a server fetches its list, and no other server's.
        workspace.mcp().findTool(prefixOf(name));
      }
    }
    return index();
  }

  static String prefixOf(String server) {
    return new McpOrigin(server, "").fullName();
  }

  /** Reads the definitions that are known by now. False if another thread just did. */
  private boolean index() throws InterruptedException {
    outdated.set(true);
    synchronized (this) {
      if (!outdated.getAndSet(false)) {
        return false;
      }
      ToolHost host = workspace.host();
      Policy policy = host.configuration().last().policy();
      Map<String, Tool<?, ?>> known = new LinkedHashMap<>();
      for (String name : host.knownToolNames()) {
        try {
          Optional<Tool<?, ?>> served = workspace.mcp().peekTool(name);
          Tool<?, ?> tool = served.isPresent() ? served.get() : host.tool(name);
          if (!policy.hides(name, tool.origin().orElse(null))) {
            known.put(McpOrigin.normalize(name), tool);
          }
        } catch (ToolException gone) {
          // It went since it was named, and a call to it will say why.
        }
      }
      tools = known;
      renewed.set(true);
      firstIndex.countDown();
      return true;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A server's failure is told from its state.
  private void later(Callable<Boolean> work) {
    synchronized (threads) {
      if (!threads.isShutdown()) {
        threads.submit(work);
      }
    }
  }

  @Override
  public void close() {
    stopListening.run();
    synchronized (threads) {
      threads.shutdownNow();
    }
  }
}
