package dev.toolhost.runtime.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.hook.HookSession;
import dev.toolhost.runtime.permission.Grants;
import dev.toolhost.runtime.settings.Settings;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a session remembers between calls. */
public final class SessionData {
  private static final int LONGEST_NAME_BYTES = 80;

  private final SessionOptions options;
  private final String id;
  private final Grants grants = new Grants();
  private final Map<Class<?>, Object> values = new LinkedHashMap<>();
  private final HookSession hooks;
  private final Lock starting = new ReentrantLock();
  private volatile @Nullable List<String> startContext;
  private volatile Path workingDirectory;

  public SessionData(
      SessionOptions options,
      Path workingDirectory,
      ProcessStarter processes,
      Consumer<String> notices)
      throws ToolException {
    String name = options.name();
    if (name != null && (name.isBlank() || name.getBytes(UTF_8).length > LONGEST_NAME_BYTES)) {
      throw new ToolException(
          ErrorKind.USAGE, "A session name must be 1 to " + LONGEST_NAME_BYTES + " bytes long.");
    }
    this.options = options;
    this.workingDirectory = workingDirectory;
    Random random = new Random();
    this.id = name != null ? name : new UUID(random.nextLong(), random.nextLong()).toString();
    this.hooks = new HookSession(id, processes, notices);
  }

  /** Runs the SessionStart hooks, the first time only, and gives what they want a model to know. */
  public List<String> begin(Configuration configuration) throws InterruptedException {
    List<String> context = startContext;
    if (context != null) {
      return context;
    }
    starting.lockInterruptibly();
    try {
      context = startContext;
      if (context == null) {
        context =
            hooks.start(
                configuration.hooks(), workingDirectory, configuration.policy().mode(grants));
        startContext = context;
      }
      return context;
    } finally {
      starting.unlock();
    }
  }

  HookSession hooks() {
    return hooks;
  }

  /** The session's name, or a label for the log and hooks. It is not a secret. */
  public String id() {
    return id;
  }

  public SessionOptions options() {
    return options;
  }

  public Grants grants() {
    return grants;
  }

  public Path workingDirectory() {
    return workingDirectory;
  }

  void changeDirectory(Path directory) {
    workingDirectory = directory;
  }

  Optional<Path> storage(Settings settings) {
    String name = options.name();
    return name == null
        ? Optional.empty()
        : Optional.of(
            settings
                .projectData()
                .resolve("sessions")
                .resolve(URLEncoder.encode(name, UTF_8).replace(".", "%2E")));
  }

  synchronized <T> T value(Class<T> type, Supplier<T> initial) {
    Object value = values.get(type);
    if (value == null) {
      value = initial.get();
      values.put(type, value);
    }
    return type.cast(value);
  }

  /** Runs the SessionEnd hooks, and closes every value, even if some fail to close. */
  public void end(Configuration configuration) {
    if (startContext != null) {
      hooks.end(configuration.hooks(), workingDirectory, configuration.policy().mode(grants));
    }
    List<Object> owned;
    synchronized (this) {
      owned = List.copyOf(values.values());
      values.clear();
    }
    for (Object value : owned) {
      try {
        if (value instanceof AutoCloseable resource) {
          resource.close();
        }
      } catch (Exception ignored) {
        // Nobody is left to tell, and the host still ends whatever processes remain.
      }
    }
  }
}
