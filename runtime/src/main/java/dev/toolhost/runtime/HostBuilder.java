package dev.toolhost.runtime;

import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolSource;
import dev.toolhost.runtime.extension.LoadedPlugins;
import dev.toolhost.runtime.extension.ResourceKind;
import dev.toolhost.runtime.registry.InputBinder;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Describes a {@link ToolHost}. What is not set follows this process, as the command line does. */
public final class HostBuilder {
  private final List<Tool<?, ?>> tools = new ArrayList<>();
  private final List<ToolSource> sources = new ArrayList<>();
  private final List<ResourceKind> resourceKinds = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private final List<String> allow = new ArrayList<>();
  private final List<String> deny = new ArrayList<>();
  private final List<Path> addDirs = new ArrayList<>();
  private Map<String, String> environment = System.getenv();
  private Consumer<String> notices = notice -> System.err.println("toolhost: " + notice);
  private InputBinder binder = new InputBinder();
  private @Nullable LoadedPlugins plugins;
  private @Nullable Path directory;
  private @Nullable Path project;
  private @Nullable Path home;
  private @Nullable String mode;

  HostBuilder() {}

  public HostBuilder tool(Tool<?, ?> tool) {
    tools.add(tool);
    return this;
  }

  public HostBuilder tools(List<? extends Tool<?, ?>> more) {
    tools.addAll(more);
    return this;
  }

  /** Asked, in the order added, for names that no fixed tool has, and before extensions. */
  public HostBuilder source(ToolSource source) {
    sources.add(source);
    return this;
  }

  /** More ways for {@code resources/*.yaml} to back a resource than text and a file. */
  public HostBuilder resourceKinds(List<ResourceKind> kinds) {
    resourceKinds.addAll(kinds);
    return this;
  }

  /** The project root, which is otherwise found from the working directory. */
  public HostBuilder project(Path root) {
    project = root;
    return this;
  }

  /** Where sessions start. By default the project root if one was set, else this process's. */
  public HostBuilder directory(Path workingDirectory) {
    directory = workingDirectory;
    return this;
  }

  /** In place of {@code TOOLHOST_HOME}. */
  public HostBuilder home(Path toolhostHome) {
    home = toolhostHome;
    return this;
  }

  public HostBuilder environment(Map<String, String> variables) {
    environment = variables;
    return this;
  }

  /** As {@code --settings}. */
  public HostBuilder settings(Path file) {
    files.add(file);
    return this;
  }

  public HostBuilder allow(String... rules) {
    Collections.addAll(allow, rules);
    return this;
  }

  public HostBuilder deny(String... rules) {
    Collections.addAll(deny, rules);
    return this;
  }

  /** As {@code --permission-mode}. */
  public HostBuilder mode(@Nullable String permissionMode) {
    mode = permissionMode;
    return this;
  }

  /** As {@code --add-dir}. */
  public HostBuilder addDirectory(Path folder) {
    addDirs.add(folder);
    return this;
  }

  /** Where warnings go. By default, standard error. */
  public HostBuilder notices(Consumer<String> listener) {
    notices = listener;
    return this;
  }

  /** Shares compiled schemas with other hosts that are given the same tool objects. */
  public HostBuilder binder(InputBinder shared) {
    binder = shared;
    return this;
  }

  /** Shares plugins, and so their state, with other hosts. The host does not close them. */
  public HostBuilder plugins(LoadedPlugins shared) {
    plugins = shared;
    return this;
  }

  public ToolHost build() throws ToolException {
    return new ToolHost(request(), tools, sources, resourceKinds, binder, plugins, notices);
  }

  /** Where the host would look for its settings. */
  public SettingsRequest request() {
    Path start =
        (directory != null ? directory : project != null ? project : Path.of("")).toAbsolutePath();
    Path base = directory != null ? start : Path.of("").toAbsolutePath();
    Path userHome = base.resolve(variable("HOME", System.getProperty("user.home")));
    Path toolhostHome =
        home != null
            ? home
            : Path.of(variable("TOOLHOST_HOME", userHome.resolve(".toolhost").toString()));
    return new SettingsRequest(
        start.normalize(),
        project == null || directory != null ? project : start,
        base.resolve(toolhostHome).normalize(),
        userHome,
        environment,
        files,
        allow,
        deny,
        mode,
        addDirs);
  }

  private String variable(String name, String fallback) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? fallback : value;
  }
}
