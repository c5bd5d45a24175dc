package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the {@code permissions} of the flags and then of each file, highest rank first. */
final class PermissionSettings {
  private final Layout layout;
  private final List<String> warnings;
  private final List<RuleText> rules = new ArrayList<>();
  private final Set<Path> directories = new LinkedHashSet<>();
  private final List<Path> namedDirectories = new ArrayList<>();
  private @Nullable PermissionMode mode;
  private @Nullable Source bypassDisabledBy;

  PermissionSettings(Layout layout, List<String> warnings) throws ToolException {
    this.layout = layout;
    this.warnings = warnings;
    SettingsRequest request = layout.request();
    Source flags = new Source(Scope.FLAG, null, layout.root());
    for (String rule : request.deny()) {
      rules.add(new RuleText(Permission.DENY, rule, flags));
    }
    for (String rule : request.allow()) {
      rules.add(new RuleText(Permission.ALLOW, rule, flags));
    }
    String flagMode = request.mode();
    mode = flagMode == null ? null : PermissionMode.parse(flagMode);
    if (layout.root().getParent() != null
        && !layout.root().equals(RealPath.of(request.userHome()))) {
      directories.add(layout.root());
    }
    for (Path added : request.addDirs()) {
      directories.add(Layout.existingFolder(added, "--add-dir"));
      namedDirectories.add(added);
    }
  }

  static String key(Permission effect) {
    return effect.name().toLowerCase(Locale.ROOT);
  }

  void add(SettingsFile file, boolean trusted) throws ToolException {
    JsonNode permissions = file.root().path("permissions");
    Source source = file.source();
    if (!permissions.isObject()
        && (permissions.findValue("deny") != null || permissions.findValue("ask") != null)) {
      throw new ToolException(
          ErrorKind.SETTINGS,
          "\"permissions\" in "
              + source.label()
              + " must be an object, such as {\"deny\": [\"Bash(rm *)\"]}.");
    }
    addRules(Permission.DENY, file);
    addRules(Permission.ASK, file);
    if (!trusted) {
      return;
    }
    addRules(Permission.ALLOW, file);
    for (JsonNode directory : Documents.items(permissions.path("additionalDirectories"))) {
      addDirectory(directory.asText(), source);
    }
    JsonNode disableBypass = permissions.path("disableBypassPermissionsMode");
    if (disableBypass.asText().equals("disable") || disableBypass.asBoolean()) {
      bypassDisabledBy = source;
    } else if (!disableBypass.asText("false").equalsIgnoreCase("false")) {
      warnings.add(
          "disableBypassPermissionsMode in "
              + source.label()
              + " is ignored: it must be \"disable\".");
    }
    if (permissions.hasNonNull("defaultMode")) {
      try {
        mode =
            Objects.requireNonNullElse(
                mode, PermissionMode.parse(permissions.path("defaultMode").asText()));
      } catch (ToolException e) {
        warnings.add("defaultMode in " + source.label() + " is ignored. " + e.getMessage());
      }
    }
  }

  private void addRules(Permission effect, SettingsFile file) throws ToolException {
    for (JsonNode rule : Documents.items(file.root().path("permissions").path(key(effect)))) {
      if (rule.isTextual()) {
        rules.add(new RuleText(effect, rule.asText(), file.source()));
        continue;
      }
      String problem =
          Outline.locateRule(file.path(), effect, rule)
              + ": permissions."
              + key(effect)
              + " holds "
              + Json.text(rule)
              + ", which is not a rule. Write each rule as text in quotes, such as \"Bash(git push *)\".";
      if (effect != Permission.ALLOW) {
        throw new ToolException(ErrorKind.SETTINGS, problem);
      }
      warnings.add(problem);
    }
  }

  private void addDirectory(String written, Source source) {
    try {
      Path named = layout.request().resolve(layout.root(), written);
      namedDirectories.add(named);
      Path directory = RealPath.of(named);
      if (!written.isEmpty() && Files.isDirectory(directory)) {
        directories.add(directory);
        return;
      }
    } catch (InvalidPathException noFolderEither) {
      // Reported below.
    }
    warnings.add(
        "additionalDirectories in "
            + source.label()
            + " names \""
            + written
            + "\", which is not a folder.");
  }

  List<RuleText> rules() {
    return List.copyOf(rules);
  }

  List<Path> directories() {
    return List.copyOf(directories);
  }

  List<Path> namedDirectories() {
    return List.copyOf(namedDirectories);
  }

  @Nullable Source bypassDisabledBy() {
    return bypassDisabledBy;
  }

  PermissionMode mode() throws ToolException {
    if (mode != PermissionMode.BYPASS_PERMISSIONS || bypassDisabledBy == null) {
      return Objects.requireNonNullElse(mode, PermissionMode.DEFAULT);
    }
    String problem =
        "The mode bypassPermissions is switched off by disableBypassPermissionsMode in "
            + bypassDisabledBy.label()
            + ".";
    if (layout.request().mode() != null) {
      throw new ToolException(
          ErrorKind.USAGE, problem + " Use --allow RULE for the calls that you need.");
    }
    warnings.add(problem);
    return PermissionMode.DEFAULT;
  }
}
