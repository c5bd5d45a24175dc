package dev.toolhost.runtime.sandbox;

import dev.toolhost.runtime.permission.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The paths that a {@link Policy} guards, as the files and folders that exist now. */
final class Guards {
  private static final int DEEPEST_REPOSITORY = 3;

  private final Policy policy;
  private final RuleScan unreadable;
  private final RuleScan unwritable;
  private final RuleScan repositories = new RuleScan((path, real) -> path.endsWith(".git"));

  Guards(Policy policy) {
    this.policy = policy;
    this.unreadable = new RuleScan(policy::deniesRead);
    this.unwritable = new RuleScan(policy::deniesWrite);
  }

  /** Protected whether or not they exist. */
  List<Path> fixed() {
    return policy.protectedPaths();
  }

  List<Path> unreadable(Mounts mounts) throws IOException {
    return unreadable.find(policy.readDenyRoots(), mounts::showsAnyOf);
  }

  /**
   * The {@code .git} of submodules and other repositories near the top of these folders. Git runs
   * programs that it names, even for a {@code git status} in the repository above.
   */
  List<Path> repositories(List<Path> folders) throws IOException {
    return repositories.find(
        folders,
        path ->
            !path.endsWith("node_modules")
                && folders.stream()
                    .anyMatch(
                        top ->
                            path.startsWith(top)
                                && path.getNameCount() - top.getNameCount() <= DEEPEST_REPOSITORY));
  }

  /** What a deny rule covers, and what has a protected name at the top of a writable folder. */
  List<Path> unwritable(Mounts mounts, List<Path> writable) throws IOException {
    List<Path> found = unwritable.find(policy.writeDenyRoots(), mounts::writesAnyOf);
    for (Path folder : writable) {
      if (Files.isDirectory(folder)) {
        try (Stream<Path> entries = Files.list(folder)) {
          entries.filter(entry -> policy.isProtected(entry, entry)).forEach(found::add);
        }
      }
    }
    return found;
  }
}
