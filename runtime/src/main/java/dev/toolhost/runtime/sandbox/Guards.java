package dev.toolhost.runtime.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.runtime.permission.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The paths that a {@link Policy} guards, as the files and folders that exist now. */
final class Guards {
  private static final int DEEPEST_REPOSITORY = 3;
  private static final int LONGEST_POINTER = 4096;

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
  List<Path> fixed(List<Path> workingDirectories) {
    List<Path> fixed = new ArrayList<>(policy.protectedPaths());
    for (Path folder : workingDirectories) {
      // People do link it, and a link among these paths would refuse every command.
      Path envrc = folder.resolve(".envrc");
      if (!Files.isSymbolicLink(envrc)) {
        fixed.add(envrc);
      }
    }
    return fixed;
  }

  List<Path> unreadable(Mounts mounts) throws IOException {
    return unreadable.find(policy.readDenyRoots(), mounts::showsAnyOf);
  }

  /**
   * The {@code .git} of submodules and other repositories near the top of these folders. Git runs
   * programs that it names, even for a {@code git status} in the repository above.
   */
  List<Path> repositories(List<Path> folders) throws IOException {
    List<Path> found =
        repositories.find(folders, path -> !path.endsWith("node_modules") && isNear(path, folders));
    for (Path git : List.copyOf(found)) {
      // A worktree's .git names a folder, which in turn names the one with the config and hooks.
      Path own = pointedTo(git, "gitdir: ").orElse(git);
      found.add(own);
      pointedTo(own.resolve("commondir"), "").ifPresent(found::add);
    }
    return found;
  }

  private static boolean isNear(Path path, List<Path> tops) {
    for (Path top : tops) {
      if (path.startsWith(top) && path.getNameCount() - top.getNameCount() <= DEEPEST_REPOSITORY) {
        return true;
      }
    }
    return false;
  }

  private static Optional<Path> pointedTo(Path file, String prefix) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(LONGEST_POINTER), UTF_8).stripTrailing();
      return text.startsWith(prefix)
          ? Optional.of(file.resolveSibling(text.substring(prefix.length())))
          : Optional.empty();
    } catch (IOException | InvalidPathException uselessToGitToo) {
      return Optional.empty();
    }
  }

  /** What a deny rule covers, and what has a protected name at the top of a writable folder. */
  List<Path> unwritable(Mounts mounts, List<Path> writable) throws IOException {
    List<Path> found = unwritable.find(policy.writeDenyRoots(), mounts::writesAnyOf);
    for (Path top : writable) {
      for (Path folder : List.of(top, top.resolve(".config"))) {
        if (Files.isDirectory(folder)) {
          try (Stream<Path> entries = Files.list(folder)) {
            entries.filter(entry -> policy.isProtected(entry, entry)).forEach(found::add);
          } catch (AccessDeniedException closed) {
            found.add(folder);
          }
        }
      }
    }
    return found;
  }
}
