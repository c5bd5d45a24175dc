package dev.toolhost.runtime;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Listing;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolSource;
import dev.toolhost.runtime.call.Alarms;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.call.LiveConfiguration;
import dev.toolhost.runtime.call.Services;
import dev.toolhost.runtime.call.SessionData;
import dev.toolhost.runtime.call.SessionOptions;
import dev.toolhost.runtime.call.ToolLookup;
import dev.toolhost.runtime.extension.Extensions;
import dev.toolhost.runtime.extension.LoadedPlugins;
import dev.toolhost.runtime.extension.ResourceKind;
import dev.toolhost.runtime.file.SafeFiles;
import dev.toolhost.runtime.process.Processes;
import dev.toolhost.runtime.registry.InputBinder;
import dev.toolhost.runtime.registry.Registry;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs tools for any number of sessions, under one project's settings.
 *
 * <pre>{@code
 * try (ToolHost host = ToolHost.builder().tool(new WordCount()).build();
 *     Session session = host.openSession()) {
 *   Outcome outcome = session.call("WordCount", Json.object().put("filePath", "README.md"));
 * }
 * }</pre>
 */
public final class ToolHost implements AutoCloseable {
  private final Processes processes = new Processes();
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
  private final Services services;
  private final Extensions extensions;

  ToolHost(
      SettingsRequest request,
      List<Tool<?, ?>> tools,
      List<ToolSource> sources,
      List<ResourceKind> resourceKinds,
      InputBinder binder,
      @Nullable LoadedPlugins plugins,
      Consumer<String> notices)
      throws ToolException {
    LiveConfiguration configuration = new LiveConfiguration(request, processes, notices);
    extensions = new Extensions(configuration, tools, resourceKinds, plugins, notices);
    List<ToolSource> allSources = new ArrayList<>(sources);
    allSources.add(extensions);
    ThreadFactory daemons = new DaemonThreads("toolhost-call");

    services =
        new Services(
            configuration,
            new Registry(tools, allSources),
            binder,
            new SafeFiles(request.home()),
            Executors.newCachedThreadPool(daemons),
            new Alarms(daemons),
            notices);
  }

  public static HostBuilder builder() {
    return new HostBuilder();
  }

  /** An unnamed session, of which nothing is kept. */
  public Session openSession() throws ToolException {
    return openSession(new SessionOptions("library", null, false));
  }

  public Session openSession(SessionOptions options) throws ToolException {
    Path directory = configuration().last().settings().request().workingDirectory();
    Session session =
        new Session(
            services,
            new SessionData(options, directory, processes, services.notices()),
            sessions::remove);
    sessions.add(session);
    return session;
  }

  /** Every enabled tool that no rule denies outright. */
  public Listing<Tool<?, ?>> tools() throws ToolException, InterruptedException {
    Configuration current = configuration().current();
    Listing<Tool<?, ?>> all = services.registry().list();
    List<Tool<?, ?>> shown = new ArrayList<>(all.items());
    shown.removeIf(tool -> current.policy().hides(tool.name(), tool.origin().orElse(null)));
    return new Listing<>(shown, all.problems());
  }

  /** The enabled tool of this name. Starts its server only if its definition is not remembered. */
  public Tool<?, ?> tool(String name) throws ToolException, InterruptedException {
    return ToolLookup.find(name, false, services.registry(), configuration().current().settings());
  }

  /** The tool names that are known without starting anything. */
  public List<String> knownToolNames() {
    return services.registry().knownNames();
  }

  /** For resources and prompts. The tools of extensions are among {@link #tools}. */
  public Extensions extensions() {
    return extensions;
  }

  public LiveConfiguration configuration() {
    return services.configuration();
  }

  /** The settings as the files now stand. */
  public Settings settings() throws ToolException {
    return configuration().current().settings();
  }

  public FileStore files() {
    return services.files();
  }

  /** Starts processes, outside any sandbox, that end with this host. */
  public ProcessStarter processes() {
    return processes;
  }

  /** Cancels every call, and closes every session. */
  public void closeSessions() {
    List.copyOf(sessions).forEach(Session::close);
  }

  /** Closes every session and ends every process that the host started. */
  @Override
  public void close() {
    closeSessions();
    processes.close();
    extensions.close();
    services.timer().close();
    services.workers().shutdown();
  }
}
