package dev.toolhost.runtime.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Changes settings files, and only the part asked for. Each method reads its file afresh under a
 * lock, saves it atomically and returns it. A project that was trusted just before, or had nothing
 * to trust, is trusted after.
 */
public final class SettingsEditor {
  private static final String LOCAL_PATTERN = "settings.local.*";

  private final Settings settings;
  private final Layout layout;
  private final FileStore files;

  @FunctionalInterface
  private interface Change {
    void apply(Draft draft) throws ToolException;
  }

  public SettingsEditor(Settings settings, FileStore files) {
    this.settings = settings;
    this.layout = settings.layout();
    this.files = files;
  }

  /** Skips rules that the file already has. The caller checks that they parse. */
  public Path addRules(Scope scope, Permission effect, List<String> rules)
      throws ToolException, InterruptedException {
    String list = PermissionSettings.key(effect);
    return edit(
        scope,
        fileFor(scope),
        draft -> {
          for (String rule : rules) {
            if (indexOf(draft, list, rule) < 0) {
              draft.add(List.of("permissions", list), Json.array().add(rule));
            }
          }
        });
  }

  public Path removeRule(RuleText rule) throws ToolException, InterruptedException {
    Path file = rule.source().file();
    if (file == null) {
      throw usage(
          "The rule " + rule.text() + " is from the command line. Start toolhost without it.");
    }
    if (rule.source().scope() == Scope.ENCLOSING) {
      throw usage(
          "The rule "
              + rule.text()
              + " is from the enclosing project "
              + rule.source().base()
              + ". Remove it there.");
    }
    String list = PermissionSettings.key(rule.effect());
    return edit(
        rule.source().scope(),
        file,
        draft -> {
          if (draft.root().path("permissions").path(list).equals(TextNode.valueOf(rule.text()))) {
            draft.remove(List.of("permissions", list));
            return;
          }
          if (indexOf(draft, list, rule.text()) < 0) {
            throw usage(file + " no longer has the " + list + " rule " + rule.text() + ".");
          }
          for (int at = indexOf(draft, list, rule.text());
              at >= 0;
              at = indexOf(draft, list, rule.text())) {
            draft.remove(List.of("permissions", list, String.valueOf(at)));
          }
        });
  }

  private static int indexOf(Draft draft, String list, String rule) {
    JsonNode rules = draft.root().path("permissions").path(list);
    return rules.isArray() ? rules.valueStream().toList().indexOf(TextNode.valueOf(rule)) : -1;
  }

  /** Never replaces an entry. */
  public Path addServer(Scope scope, String name, ObjectNode entry)
      throws ToolException, InterruptedException {
    if (!name.matches("[A-Za-z0-9_-]+")) {
      throw usage("\"" + name + "\" cannot name a server. Use letters, digits, - and _.");
    }
    for (SettingsFile file : settings.files()) {
      for (String other : file.servers().keySet()) {
        if (other.equals(name)
            ? file.source().scope() == scope
            : McpOrigin.normalize(other).equals(McpOrigin.normalize(name))) {
          throw taken(other, file.path());
        }
      }
    }
    Path file = fileFor(scope);
    return edit(
        scope,
        file,
        draft -> {
          if (draft.root().path("mcpServers").has(name) || draft.root().path("servers").has(name)) {
            throw taken(name, file);
          }
          boolean usesShortKey = draft.root().has("servers") && !draft.root().has("mcpServers");
          draft.add(
              List.of(usesShortKey ? "servers" : "mcpServers"), Json.object().set(name, entry));
        });
  }

  private static ToolException taken(String name, Path file) {
    return usage(
        file
            + " already has a server named \""
            + name
            + "\". Choose another name, or first run: toolhost mcp remove "
            + name);
  }

  /** Removes the highest-ranking entry of that name, in one scope or in any, trusted or not. */
  public Path removeServer(@Nullable Scope scope, String name)
      throws ToolException, InterruptedException {
    Set<String> known = new TreeSet<>();
    for (SettingsFile file : settings.files()) {
      if (scope != null && file.source().scope() != scope) {
        continue;
      }
      known.addAll(file.servers().keySet());
      if (known.contains(name)) {
        return edit(
            file.source().scope(),
            file.path(),
            draft -> {
              for (String key : Servers.KEYS) {
                if (draft.root().path(key).has(name)) {
                  draft.remove(List.of(key, name));
                }
              }
            });
      }
    }
    throw usage(
        "There is no server named \""
            + name
            + "\""
            + (scope == null ? "" : " in that scope")
            + "."
            + (known.isEmpty() ? "" : " There are: " + String.join(", ", known) + "."));
  }

  private Path fileFor(Scope scope) throws ToolException {
    if (scope == Scope.PROJECT && layout.isUsers(layout.folder())) {
      throw usage(
          layout.root()
              + " is not a project: its settings are your own. Use the scope user, or name a project with --project.");
    }
    List<Path> choices =
        new ArrayList<>(
            switch (scope) {
              case LOCAL -> layout.localFiles();
              case PROJECT -> layout.projectFiles();
              case USER -> layout.userFiles();
              case FLAG, ENCLOSING -> throw usage("Choose the scope user, project or local.");
            });
    if (scope == Scope.PROJECT) {
      layout.rootFiles().stream().filter(settings.loadedFiles()::contains).forEach(choices::add);
    }
    return choices.stream().filter(Files::isRegularFile).findFirst().orElse(choices.get(0));
  }

  private Path edit(Scope scope, Path file, Change change)
      throws ToolException, InterruptedException {
    try {
      return files.locked(
          file,
          () ->
              files.locked(
                  layout.trustFile(),
                  () -> {
                    String before =
                        Files.exists(file) ? Documents.text(Documents.bytes(file), file) : "";
                    Draft draft = new Draft(file, before);
                    change.apply(draft);
                    if (!draft.content().equals(before)) {
                      save(scope, file, before, draft.content().getBytes(UTF_8));
                    }
                    return file;
                  }));
    } catch (IOException e) {
      throw Documents.failure("save " + file, e);
    }
  }

  private void save(Scope scope, Path file, String before, byte[] content)
      throws IOException, ToolException {
    Path projectFile =
        layout.trustedFiles().stream()
            .filter(path -> RealPath.of(path).equals(RealPath.of(file)))
            .findFirst()
            .orElse(null);
    if (scope == Scope.USER || projectFile == null) {
      write(scope, file, content);
      return;
    }
    ProjectTrust trust = new ProjectTrust(layout, Set.of(), new Stamps());
    if (scope != Scope.FLAG) {
      requireInside(file, trust);
    }
    if (scope == Scope.LOCAL) {
      keepOutOfGit(trust);
    }
    if (!trust.isTrusted() || !trust.content().holds(projectFile, before)) {
      write(scope, file, content);
      return;
    }
    ProjectContent after =
        trust
            .content()
            .with(
                SettingsFile.of(
                    new Source(scope, projectFile, layout.root()), projectFile, content));
    String renewed = after.fingerprint();
    // Both contents are trusted while the file is saved, so that a crash between the two saves
    // loses nothing.
    new TrustRecord(
            trust.isGranted() ? List.of(trust.content().fingerprint(), renewed) : List.of(renewed),
            after.hasGuards())
        .save(layout, files);
    write(scope, file, content);
    new TrustRecord(List.of(renewed), after.hasGuards()).save(layout, files);
  }

  private void write(Scope scope, Path file, byte[] content) throws IOException {
    if (scope == Scope.PROJECT || Files.exists(file)) {
      files.save(file, content);
    } else {
      files.savePrivate(file, content);
    }
  }

  /** A cloned repository must not steer a save to some other file. */
  private void requireInside(Path file, ProjectTrust trust) throws ToolException {
    Path real = RealPath.of(file);
    if (!real.equals(file) && !trust.isGranted()) {
      throw new ToolException(
          ErrorKind.UNTRUSTED,
          file
              + " leads through a link to "
              + real
              + ". If you made that link, run: toolhost trust");
    }
  }

  private void keepOutOfGit(ProjectTrust trust) throws IOException, ToolException {
    Path ignore = layout.folder().resolve(".gitignore");
    requireInside(ignore, trust);
    // A new one ignores itself, so that saving an approval leaves the working tree clean.
    String rules =
        Files.exists(ignore) ? Documents.text(Documents.bytes(ignore), ignore) : ".gitignore\n";
    if (rules.lines().noneMatch(LOCAL_PATTERN::equals)) {
      files.save(
          ignore,
          (rules + (rules.isEmpty() || rules.endsWith("\n") ? "" : "\n") + LOCAL_PATTERN + "\n")
              .getBytes(UTF_8));
    }
  }

  private static ToolException usage(String message) {
    return new ToolException(ErrorKind.USAGE, message);
  }
}
