package dev.toolhost.runtime.call;

import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Keeps the configuration in step with the files, so that a change applies to the next call. */
public final class LiveConfiguration {
  private final SettingsRequest request;
  private final ProcessStarter processes;
  private final Consumer<String> notices;
  private final List<Consumer<Configuration>> listeners = new CopyOnWriteArrayList<>();
  private volatile Configuration loaded;

  public LiveConfiguration(
      SettingsRequest request, ProcessStarter processes, Consumer<String> notices)
      throws ToolException {
    this.request = request;
    this.processes = processes;
    this.notices = notices;
    this.loaded = Configuration.load(request, processes);
    loaded.warnings().forEach(notices);
    loaded.spills().sweepProject();
  }

  /** Fails for as long as a changed file does not load: the old rules may be the looser ones. */
  public Configuration current() throws ToolException {
    Configuration seen = loaded;
    return seen.settings().isStale() ? replace(seen) : seen;
  }

  /** The last configuration that loaded, without looking at the files. */
  public Configuration last() {
    return loaded;
  }

  public Configuration reload() throws ToolException {
    return replace(loaded);
  }

  /** The listener runs now, and after each change, before any call sees that change. */
  public synchronized void follow(Consumer<Configuration> listener) {
    listeners.add(listener);
    listener.accept(loaded);
  }

  private synchronized Configuration replace(Configuration stale) throws ToolException {
    if (loaded.equals(stale)) {
      Configuration fresh = Configuration.load(request, processes);
      List<String> warnings = fresh.warnings();
      warnings.removeAll(stale.warnings());
      warnings.forEach(notices);
      listeners.forEach(listener -> listener.accept(fresh));
      loaded = fresh;
    }
    return loaded;
  }
}
