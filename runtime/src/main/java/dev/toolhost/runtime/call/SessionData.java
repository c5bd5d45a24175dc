package dev.toolhost.runtime.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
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
import java.util.function.Supplier;

/** What a session remembers between calls. */
public final class SessionData implements AutoCloseable {
  private static final int LONGEST_NAME_BYTES = 80;

  private final SessionOptions options;
  private final String id;
  private final Grants grants = new Grants();
  private final Map<Class<?>, Object> values = new LinkedHashMap<>();
  private volatile Path workingDirectory;

  public SessionData(SessionOptions options, Path workingDirectory) throws ToolException {
    String name = options.name();
    if (name != null && (name.isBlank() || name.getBytes(UTF_8).length > LONGEST_NAME_BYTES)) {
      throw new ToolException(
          ErrorKind.USAGE, "A session name must be 1 to " + LONGEST_NAME_BYTES + " bytes long.");
    }
    this.options = options;
    this.workingDirectory = workingDirectory;
    Random random = new Random();
    this.id = name != null ? name : new UUID(random.nextLong(), random.nextLong()).toString();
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

  /** Closes every value, even if some fail to close. */
  @Override
  public void close() {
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
