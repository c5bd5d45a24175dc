package dev.toolhost.runtime.sandbox;

import dev.toolhost.api.RealPath;
import dev.toolhost.runtime.file.PrivateFolder;
import dev.toolhost.runtime.sandbox.Mounts.Kind;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Works out one sandbox's mounts: first what it may use, then what is taken away again. */
final class MountPlan {
  private static final int MAX_LINKS = 40;
  private static final List<String> SHARED_FOLDERS = List.of("/tmp", "/var/tmp", "/run");
  private static final List<String> EXTENSION_FOLDERS = List.of("tools", "plugins");

  private final Profile profile;
  private final Settings settings;
  private final Placeholders placeholders;
  private final Mounts mounts = new Mounts();

  MountPlan(Profile profile, Settings settings, Placeholders placeholders) {
    this.profile = profile;
    this.settings = settings;
    this.placeholders = placeholders;
  }

  Mounts build(Guards guards, Path spillFolder, Path bwrap) throws IOException {
    Path home = existingHome();
    List<Path> extensions = existing(EXTENSION_FOLDERS.stream().map(home::resolve).toList());
    List<Path> working = existing(settings.workingDirectories());
    List<Path> writable = existing(profile.allowWrite);
    writable.addAll(working);

    open(writable, existing(readable(extensions, spillFolder)));

    Set<Path> fixed = new TreeSet<>(guards.fixed(working));
    fixed.addAll(profile.denyWrite);
    fixed.add(bwrap);
    for (Path path : fixed) {
      protect(path);
    }
    List<Path> unwritable = guards.unwritable(mounts, writable);
    unwritable.addAll(guards.repositories(working));
    for (Path path : unwritable) {
      nearestReachable(path).ifPresent(mounts::makeReadOnly);
    }

    hide(List.of(home), extensions);
    hide(new TreeSet<>(profile.denyRead), existing(profile.allowRead));
    hide(guards.unreadable(mounts), List.of());
    return mounts;
  }

  private void open(List<Path> writable, List<Path> readable) throws IOException {
    existing(sharedFolders()).forEach(folder -> mounts.put(folder, Kind.PRIVATE));
    writable.forEach(folder -> mounts.put(folder, Kind.WRITABLE));
    for (Path path : readable) {
      if (!mounts.shows(path)) {
        mounts.put(path, Kind.READ_ONLY);
      }
    }
    // Otherwise one command could choose what the next may use.
    for (List<Path> allowed :
        List.of(profile.allowWrite, profile.allowRead, settings.addedDirectoriesAsNamed())) {
      for (Path path : allowed) {
        refuseReplaceableLinks(path, "name the real path in place of " + path, MAX_LINKS);
      }
    }
  }

  private void hide(Collection<Path> paths, List<Path> exceptions) {
    for (Path path : paths) {
      nearestReachable(path).ifPresent(found -> mounts.hide(found, exceptions));
    }
  }

  /** It is made now, since only what exists can be hidden, and tokens may be put there later. */
  private Path existingHome() {
    Path home = settings.request().home();
    try {
      return Files.exists(home) ? home : PrivateFolder.create(home);
    } catch (IOException noTokensEither) {
      return home;
    }
  }

  /** Where other programs keep their sockets and scratch files. */
  private List<Path> sharedFolders() {
    List<Path> folders = new ArrayList<>(SHARED_FOLDERS.stream().map(Path::of).toList());
    Path runtime = Path.of(settings.request().environment().getOrDefault("XDG_RUNTIME_DIR", ""));
    if (runtime.isAbsolute() && runtime.getParent() != null && !runtime.startsWith("/run")) {
      folders.add(runtime);
    }
    return folders;
  }

  /** What stays in view even if it lies in a shared folder. */
  private List<Path> readable(List<Path> extensions, Path spillFolder) throws IOException {
    List<Path> paths = new ArrayList<>(profile.allowRead);
    paths.addAll(extensions);
    paths.add(settings.projectRoot());
    if (Files.isDirectory(spillFolder, LinkOption.NOFOLLOW_LINKS)
        && PrivateFolder.isOurs(spillFolder)) {
      paths.add(spillFolder);
    }
    if (profile.network) {
      paths.add(Path.of("/etc/resolv.conf"));
    }
    return paths;
  }

  /** Makes sure that the path can be neither changed, nor created, nor made to lead elsewhere. */
  private void protect(Path path) throws IOException {
    refuseReplaceableLinks(
        path, path + " must stay as it is, so put the file or folder itself there", MAX_LINKS);
    Path real = RealPath.of(path);
    Path reached = Objects.requireNonNull(real.getRoot());
    for (Path name : real) {
      reached = reached.resolve(name);
      if (isReplaceable(reached)) {
        placeholders.hold(reached);
      }
      if (!Files.isDirectory(reached)) {
        break;
      }
    }
    nearestReachable(reached).ifPresent(mounts::makeReadOnly);
  }

  /**
   * Looks at each link on the way, also those that other links lead through.
   *
   * @return how many more links may be followed, which ends a loop
   */
  private int refuseReplaceableLinks(Path path, String advice, int linksLeft) throws IOException {
    int left = linksLeft;
    Path reached = Objects.requireNonNull(path.getRoot());
    for (Path name : path) {
      reached = reached.resolve(name).normalize();
      if (left > 0 && Files.isSymbolicLink(reached)) {
        if (isReplaceable(reached)) {
          throw new IOException(
              reached + " is a symbolic link, which a command could replace; " + advice);
        }
        Path target = reached.resolveSibling(Files.readSymbolicLink(reached));
        left = refuseReplaceableLinks(target, advice, left - 1);
        reached = RealPath.of(reached);
      }
    }
    return left;
  }

  private boolean isReplaceable(Path entry) {
    Path folder = entry.getParent();
    return folder != null && mounts.kindOf(folder) == Kind.WRITABLE;
  }

  /** The real path, or the closed folder that it is behind. Empty if it surely does not exist. */
  private static Optional<Path> nearestReachable(Path path) {
    for (Path candidate = path; candidate != null; candidate = candidate.getParent()) {
      try {
        return Optional.of(candidate.toRealPath());
      } catch (AccessDeniedException closed) {
        // The folder above may be the closed one.
      } catch (IOException absent) {
        break;
      }
    }
    return Optional.empty();
  }

  private static List<Path> existing(List<Path> paths) {
    List<Path> existing = new ArrayList<>();
    for (Path path : paths) {
      if (Files.exists(path)) {
        existing.add(RealPath.of(path));
      }
    }
    return existing;
  }
}
