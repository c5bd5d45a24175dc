package dev.toolhost.runtime.settings;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides which settings are in force. The paths that flags give are {@link
 * #resolve resolved} from the working directory, which must be absolute.
 *
 * @param home toolhost's own folder: {@code TOOLHOST_HOME} or {@code ~/.toolhost}
 * @param files {@code --settings} files; a later one outranks an earlier one
 */
public record SettingsRequest(
    Path workingDirectory,
    @Nullable Path project,
    Path home,
    Path userHome,
    Map<String, String> environment,
    List<Path> files,
    List<String> allow,
    List<String> deny,
    @Nullable String mode,
    List<Path> addDirs) {
  public SettingsRequest {
    environment = Map.copyOf(environment);
    project =
        project == null
            ? null
            : resolve(userHome, workingDirectory, project.toString()).normalize();
    files = resolveAll(userHome, workingDirectory, files);
    allow = List.copyOf(allow);
    deny = List.copyOf(deny);
    addDirs = resolveAll(userHome, workingDirectory, addDirs);
  }

  /** Makes a user's path absolute, and expands a leading {@code ~}. */
  public Path resolve(Path base, String path) {
    return resolve(userHome, base, path);
  }

  private static List<Path> resolveAll(Path userHome, Path base, List<Path> paths) {
    List<Path> resolved = new ArrayList<>();
    for (Path path : paths) {
      resolved.add(resolve(userHome, base, path.toString()));
    }
    return List.copyOf(resolved);
  }

  private static Path resolve(Path userHome, Path base, String path) {
    return path.equals("~") || path.startsWith("~/")
        ? userHome.resolve("." + path.substring(1)).normalize()
        : base.resolve(path);
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return "SettingsRequest[" + workingDirectory + "]";
  }
}
