package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force at one moment, merged from every rank. Immutable: load again when {@link
 * #isStale}.
 */
public final class Settings {
  private static final int MAX_LOADS = 3;

  private final Layout layout;
  private final Stamps stamps = new Stamps();
  private final List<SettingsFile> inForce = new ArrayList<>();
  private final List<SettingsFile> files = new ArrayList<>();
  private final List<SettingsFile> inherited = new ArrayList<>();
  private final List<Path> candidateFiles;
  private final List<String> warnings = new ArrayList<>();
  private final Secrets secrets = new Secrets();
  private final ProjectTrust trust;
  private final PermissionMode mode;
  private final @Nullable Source bypassDisabledBy;
  private final List<RuleText> rules;
  private final List<Path> workingDirectories;
  private final List<Path> addedDirectoriesAsNamed;
  private final Map<String, String> environment;
  private final List<ServerEntry> servers;

  /** Fails with {@link ErrorKind#SETTINGS}, or with {@link ErrorKind#USAGE} for a bad flag. */
  public static Settings load(SettingsRequest request) throws ToolException {
    Layout layout = Layout.find(request);
    Settings settings = new Settings(layout);
    // Another process may have been between saving a file and renewing its trust.
    for (int loads = 1;
        loads < MAX_LOADS && !settings.trust.isTrusted() && settings.isStale();
        loads++) {
      settings = new Settings(layout);
    }
    return settings;
  }

  /** The {@link #projectRoot} that {@link #load} would find, without loading. */
  public static Path findProjectRoot(SettingsRequest request) throws ToolException {
    return Layout.find(request).root();
  }

  private Settings(Layout layout) throws ToolException {
    this.layout = layout;
    List<Layout> enclosing = layout.enclosing();
    candidateFiles = layout.candidateFiles(enclosing);
    PermissionSettings permissions = new PermissionSettings(layout, warnings);
    Set<Path> named = new HashSet<>();
    for (Path path : layout.flagFiles()) {
      stamps.watch(path);
      files.add(SettingsFile.read(Scope.FLAG, path, layout.baseOfFlagFile(path)));
      named.add(RealPath.of(path));
    }
    trust = new ProjectTrust(layout, named, stamps);
    for (SettingsFile file : trust.content().files()) {
      if (named.isEmpty() || !named.contains(RealPath.of(file.path()))) {
        files.add(file);
      }
    }
    Path home = layout.request().home();
    files.addAll(ProjectContent.readAll(layout.userFiles(), Scope.USER, home, stamps));
    ProjectContent.watchExtensions(home, stamps);

    warnOfUnusableFiles(enclosing);
    if (!trust.isTrusted()) {
      warnings.add(trust.notice());
    }
    for (SettingsFile file : files) {
      Scope scope = file.source().scope();
      boolean trusted = scope == Scope.FLAG || scope == Scope.USER || trust.isTrusted();

      KnownKeys.check(file, warnings);
      permissions.add(file, trusted);
      if (trusted) {
        inForce.add(file);
      }
    }
    for (Layout outer : enclosing) {
      inheritRules(outer, permissions);
    }
    mode = permissions.mode();
    bypassDisabledBy = permissions.bypassDisabledBy();
    rules = permissions.rules();
    workingDirectories = permissions.directories();
    addedDirectoriesAsNamed = permissions.namedDirectories();
    environment = applyEnv(layout.request().environment());
    servers = new Servers(layout, environment, secrets, warnings).merge(inForce);
  }

  private void warnOfUnusableFiles(List<Layout> enclosing) {
    Set<Path> unreadable = new LinkedHashSet<>(layout.unreadable());
    for (Layout outer : enclosing) {
      unreadable.addAll(outer.unreadable());
    }
    for (Path path : unreadable) {
      warnings.add("Cannot read " + path + ": permission denied. Any settings there do not apply.");
    }
    for (Path file : candidateFiles) {
      if (!file.toFile().exists() && Files.isSymbolicLink(file)) {
        warnings.add(file + " is a link to a file that does not exist. Its settings do not apply.");
      }
    }
  }

  /** Deny and ask rules need no trust, and a nested {@code .git} must not be a way round them. */
  private void inheritRules(Layout outer, PermissionSettings permissions) throws ToolException {
    for (SettingsFile file : ProjectContent.settingsOf(outer, stamps)) {
      if (file.root().has("permissions")) {
        permissions.add(file.asEnclosing(), false);
        inherited.add(file);
      }
      if (file.hasGuards() && request().project() == null && !trust.content().hasGuards()) {
        warnings.add(
            layout.root()
                + " is a project of its own, so no hooks or sandbox of "
                + file.path()
                + " apply. To use them, add: --project "
                + outer.root());
      }
    }
  }

  private Map<String, String> applyEnv(Map<String, String> callers) {
    Map<String, String> set = new HashMap<>();
    for (Section section : sections("env")) {
      secrets.addEntries(section.value());
      for (Map.Entry<String, JsonNode> variable : section.value().properties()) {
        String name = variable.getKey();
        JsonNode value = variable.getValue();
        if (value.isContainerNode()
            || value.isNull()
            || name.isEmpty()
            || name.contains("=")
            || (name + value.asText()).contains("\0")) {
          warnings.add(
              "env."
                  + name
                  + " in "
                  + section.source().label()
                  + " is ignored: it must be a variable's name with a text value.");
        } else {
          set.putIfAbsent(name, value.asText());
        }
      }
    }
    if (set.isEmpty()) {
      return callers;
    }
    Map<String, String> merged = new HashMap<>(callers);
    merged.putAll(set);
    return Map.copyOf(merged);
  }

  public SettingsRequest request() {
    return layout.request();
  }

  /** A real path. */
  public Path projectRoot() {
    return layout.root();
  }

  /**
   * Real paths: the project root, unless it is {@code /} or the home folder, then the added ones.
   */
  public List<Path> workingDirectories() {
    return workingDirectories;
  }

  /** The added working directories, present or not: absolute, with their links not resolved. */
  public List<Path> addedDirectoriesAsNamed() {
    return addedDirectoriesAsNamed;
  }

  public PermissionMode mode() {
    return mode;
  }

  /** The file that forbids the mode {@code bypassPermissions}, if one does. */
  public Optional<Source> bypassDisabledBy() {
    return Optional.ofNullable(bypassDisabledBy);
  }

  /** Highest rank first, and in each file's own order. */
  public List<RuleText> rules() {
    return rules;
  }

  /** The caller's environment with {@code env} applied. */
  public Map<String, String> environment() {
    return environment;
  }

  /** Includes disabled servers and those with a problem. */
  public List<ServerEntry> servers() {
    return servers;
  }

  /** A top-level key's values in the files in force, highest rank first. */
  public List<Section> sections(String topLevelKey) {
    List<Section> sections = new ArrayList<>();
    for (SettingsFile file : inForce) {
      if (file.root().hasNonNull(topLevelKey)) {
        sections.add(new Section(file.root().path(topLevelKey), file.source()));
      }
    }
    return sections;
  }

  /** Every file that is or would be loaded as settings. */
  public List<Path> candidateFiles() {
    return candidateFiles;
  }

  /** The files that were read, trusted or not, by rank, and then those of enclosing projects. */
  public List<Path> loadedFiles() {
    return Stream.concat(files.stream(), inherited.stream()).map(SettingsFile::path).toList();
  }

  /** The project's {@code .toolhost}, if it has trusted extensions, then the user's folder. */
  public List<Path> extensionFolders() {
    Path home = layout.request().home();
    return trust.isGranted() && !trust.content().extensions().isEmpty()
        ? List.of(layout.folder(), home)
        : List.of(home);
  }

  /** This project's private folder under toolhost's home. It may not exist. */
  public Path projectData() {
    return layout.projectData();
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public Secrets secrets() {
    return secrets;
  }

  public ProjectTrust trust() {
    return trust;
  }

  /** Whether a settings, extension or trust file has appeared, changed or gone. Reads no file. */
  public boolean isStale() {
    return stamps.changed();
  }

  List<SettingsFile> files() {
    return files;
  }

  Layout layout() {
    return layout;
  }
}
