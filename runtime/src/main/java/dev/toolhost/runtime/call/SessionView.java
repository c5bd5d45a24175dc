package dev.toolhost.runtime.call;

import dev.toolhost.api.RealPath;
import dev.toolhost.api.SessionState;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A session as one call sees it. The working directory is fixed when the call starts, so that a
 * concurrent {@code cd} cannot make it touch other files than those that were judged.
 */
public final class SessionView implements SessionState {
  private final SessionData session;
  private final Settings settings;
  private volatile Path workingDirectory;

  public SessionView(SessionData session, Settings settings) {
    this.session = session;
    this.settings = settings;
    this.workingDirectory = session.workingDirectory();
  }

  @Override
  public Path projectRoot() {
    return settings.projectRoot();
  }

  @Override
  public Path workingDirectory() {
    return workingDirectory;
  }

  @Override
  public void changeDirectory(Path directory) {
    workingDirectory = directory;
    session.changeDirectory(directory);
  }

  @Override
  public Map<String, String> environment() {
    return session.hooks().environment(settings);
  }

  @Override
  public boolean isOneShot() {
    return session.options().oneShot();
  }

  @Override
  public Optional<Path> storage() {
    return session.storage(settings);
  }

  @Override
  public Path cacheFolder() {
    return settings.request().home().resolve("cache");
  }

  @Override
  public <T> T value(Class<T> type, Supplier<T> initial) {
    return session.value(type, initial);
  }

  /** See {@link ToolContext#resolve}. */
  public Path resolve(String text) {
    if (text.length() > Policy.LONGEST_PATH) {
      throw new InvalidPathException("", "it has over " + Policy.LONGEST_PATH + " characters");
    }
    Path path =
        text.equals("~") || text.startsWith("~/")
            ? Path.of(settings.request().userHome() + text.substring(1))
            : workingDirectory.resolve(text);
    // Dropping "link/.." as text would name another file than the system opens.
    for (int end = path.getNameCount(); end > 0; end--) {
      if (path.getName(end - 1).toString().equals("..")) {
        Path climbed = Objects.requireNonNull(path.getRoot()).resolve(path.subpath(0, end));
        Path real = RealPath.of(climbed);
        if (!real.equals(RealPath.of(climbed.normalize()))) {
          return end == path.getNameCount()
              ? real
              : real.resolve(path.subpath(end, path.getNameCount())).normalize();
        }
        break;
      }
    }
    return path.normalize();
  }
}
