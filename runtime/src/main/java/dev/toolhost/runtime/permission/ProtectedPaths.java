package dev.toolhost.runtime.permission;

import dev.toolhost.api.RealPath;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Files whose content decides what runs later, so that writing them always needs a person. */
final class ProtectedPaths {
  private static final List<String> FOLDERS =
      List.of(
          ".toolhost",
          ".git",
          ".claude",
          ".config/git",
          ".config/fish",
          ".vscode",
          ".idea",
          ".husky",
          ".cargo",
          ".devcontainer",
          ".yarn",
          ".mvn");
  private static final List<String> START_UP_FILES =
      List.of(
          ".bashrc",
          ".bash_profile",
          ".bash_login",
          ".bash_logout",
          ".bash_aliases",
          ".profile",
          ".zshrc",
          ".zshenv",
          ".zprofile",
          ".zlogin",
          ".zlogout",
          ".kshrc",
          ".cshrc",
          ".tcshrc",
          ".gitconfig",
          ".claude.json");
  private static final Set<String> OTHER_FILES =
      Set.of(
          ".mcp.json",
          ".gitmodules",
          ".envrc",
          ".npmrc",
          ".ripgreprc",
          "maven-wrapper.properties",
          "gradle-wrapper.properties",
          ".pre-commit-config.yaml",
          "lefthook.yml",
          "lefthook.yaml",
          ".lefthook.yml",
          ".lefthook.yaml",
          ".yarnrc",
          ".yarnrc.yml",
          ".pnpmfile.cjs",
          "bunfig.toml",
          ".bazelrc",
          ".bazeliskrc");

  /** In any folder of a project, one of these can make that folder a project with other rules. */
  private static final Set<String> ROOT_MARKERS =
      Set.of("settings.json", "settings.yaml", ".mcp.yaml");

  private static final List<String> SYSTEM_FILES =
      List.of("/etc/profile", "/etc/profile.d", "/etc/bash.bashrc", "/etc/bashrc", "/etc/zsh");

  private final Settings settings;
  private final Workspace workspace;
  private final Path tokenStore;
  private final Path realTokenStore;
  private volatile @Nullable List<Path> resolved;

  ProtectedPaths(Settings settings, Workspace workspace) {
    this.settings = settings;
    this.workspace = workspace;
    tokenStore = settings.request().home().resolve("tokens");
    realTokenStore = RealPath.of(tokenStore);
  }

  Path tokenStore() {
    return realTokenStore;
  }

  boolean isTokenStore(Target target) {
    return target.real().startsWith(realTokenStore) || target.link().startsWith(tokenStore);
  }

  /** The protected paths that have a fixed place, present or not. */
  List<Path> fixed() {
    Set<Path> paths = new LinkedHashSet<>(settings.candidateFiles());
    paths.add(settings.request().home());
    Set<Path> roots = new LinkedHashSet<>(workspace.directories());
    roots.add(workspace.root());
    for (Path root : roots) {
      for (String name : List.of(".toolhost", ".git", ".claude")) {
        paths.add(root.resolve(name));
      }
    }
    for (String name : START_UP_FILES) {
      paths.add(workspace.userHome().resolve(name));
    }
    String cache = settings.request().environment().getOrDefault("XDG_CACHE_HOME", "");
    paths.add(
        (cache.startsWith("/") ? Path.of(cache) : workspace.userHome().resolve(".cache"))
            .resolve("toolhost"));
    return List.copyOf(paths);
  }

  boolean covers(Target target) {
    for (String path : target.spellings()) {
      if (hasProtectedName(path)) {
        return true;
      }
    }
    for (Path path : resolved()) {
      if (target.real().startsWith(path) || target.link().startsWith(path)) {
        return true;
      }
    }
    return false;
  }

  /** Whether removing or moving this folder would take the system, a home or a project with it. */
  boolean isCritical(Target folder) {
    if (folder.real().getNameCount() <= 1) {
      return true;
    }
    for (Path path : resolved()) {
      if (path.startsWith(folder.real())) {
        return true;
      }
    }
    return false;
  }

  private boolean hasProtectedName(String path) {
    // A project may itself lie in such a folder, as a worktree under .claude does.
    String root = PathPattern.text(workspace.root());
    String below =
        (path.startsWith(root) ? path.substring(root.length() - 1) : path).toLowerCase(Locale.ROOT);
    if (below.contains("/.")) {
      for (String folder : FOLDERS) {
        if (below.contains("/" + folder + "/")) {
          return true;
        }
      }
    }
    int end = below.length() - 1;
    String name = below.substring(below.lastIndexOf('/', end - 1) + 1, end);
    return START_UP_FILES.contains(name)
        || OTHER_FILES.contains(name)
        || (path.startsWith(root) && ROOT_MARKERS.contains(name));
  }

  /** With the targets of links, since dotfiles are often links into a repository. */
  private List<Path> resolved() {
    List<Path> known = resolved;
    if (known == null) {
      Set<Path> paths = new LinkedHashSet<>();
      for (Path path : fixed()) {
        paths.add(path);
        paths.add(RealPath.of(path));
      }
      for (String path : SYSTEM_FILES) {
        paths.add(Path.of(path));
      }
      known = List.copyOf(paths);
      resolved = known;
    }
    return known;
  }
}
