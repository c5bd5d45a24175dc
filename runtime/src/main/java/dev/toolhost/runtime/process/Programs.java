package dev.toolhost.runtime.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds programs as a shell would, on a given PATH rather than the JVM's. */
public final class Programs {
  private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";
  private static final List<String> SUFFIXES =
      File.separatorChar == '/' ? List.of("") : List.of(".exe", ".cmd", ".bat", "");

  private Programs() {}

  /** The executable file that the name stands for, when run in this folder. */
  public static Optional<Path> find(String name, Path directory, Map<String, String> environment) {
    boolean hasFolder = name.indexOf('/') >= 0 || name.indexOf(File.separatorChar) >= 0;
    String path =
        hasFolder
            ? ""
            : environment.getOrDefault("PATH", environment.getOrDefault("Path", DEFAULT_PATH));
    for (String folder : path.split(File.pathSeparator, -1)) {
      for (String suffix : SUFFIXES) {
        Path candidate = directory.resolve(folder).resolve(name + suffix);
        File file = candidate.toFile();
        if (file.isFile() && file.canExecute()) {
          return Optional.of(candidate);
        }
      }
    }
    return Optional.empty();
  }

  /** Like {@link #find}, with an error that names what is missing. */
  public static Path require(String name, Path directory, Map<String, String> environment)
      throws IOException {
    Optional<Path> found = find(name, directory, environment);
    if (found.isEmpty()) {
      throw new IOException(
          name
              + (name.contains("/")
                  ? " was not found, or is not executable"
                  : " was not found on the PATH"));
    }
    return found.get();
  }

  /**
   * A program in the system's own folders, which neither a project nor its settings can replace.
   */
  public static Optional<Path> findInSystem(String name) {
    return find(
        name,
        Path.of("").toAbsolutePath(),
        Map.of("PATH", "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin"));
  }
}
