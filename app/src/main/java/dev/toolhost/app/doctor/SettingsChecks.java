package dev.toolhost.app.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.daemon.DaemonSettings;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.settings.FileSurvey;
import dev.toolhost.runtime.settings.ProjectTrust;
import dev.toolhost.runtime.settings.RuleText;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import dev.toolhost.runtime.settings.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Checks each settings file, and the project's trust. */
final class SettingsChecks {
  private static final String AREA = "settings";
  private static final String CORRECT_IT = "Correct that place. No call runs until you do.";

  private SettingsChecks() {}

  static void run(Configuration configuration, Report report) {
    Settings settings = configuration.settings();
    report.ok("project", settings.projectRoot().toString());
    if (settings.loadedFiles().isEmpty()) {
      report.ok(AREA, "There are no settings files, so the defaults apply.");
    }
    settings.loadedFiles().forEach(file -> report.ok(AREA, "Loaded " + file));
    List<String> warnings = new ArrayList<>(settings.warnings());
    warnings.addAll(configuration.audit().warnings());
    warnings.addAll(DaemonSettings.of(settings).warnings());
    // These have headings of their own.
    warnings.removeIf(warning -> warning.endsWith("toolhost trust"));
    settings.servers().forEach(server -> warnings.remove(server.problem()));
    warnings.forEach(warning -> report.warning(AREA, warning, "Correct or remove it."));
    claudeFiles(settings.projectRoot(), settings.loadedFiles(), report);
    trust(settings.trust(), report);
  }

  /** Loading stops at the first mistake, so this looks for the others. */
  static void afterFailure(SettingsRequest request, ToolException failure, Report report) {
    report.problem(AREA, failure.getMessage(), CORRECT_IT);
    try {
      FileSurvey files = FileSurvey.of(request);
      files.errors().forEach(error -> report.problem(AREA, error, CORRECT_IT));
      for (Map.Entry<Path, JsonNode> file : files.parsed().entrySet()) {
        List<String> errors = badRules(file.getKey(), file.getValue(), failure);
        errors.forEach(error -> report.problem(AREA, error, CORRECT_IT));
        if (errors.isEmpty() && !failure.getMessage().contains(file.getKey().toString())) {
          report.ok(AREA, "Parsed " + file.getKey());
        }
      }
      claudeFiles(files.projectRoot(), request.files(), report);
    } catch (ToolException noProjectRoot) {
      report.problem(AREA, noProjectRoot.getMessage(), CORRECT_IT);
    }
    report.warning(
        AREA,
        "Trust, servers, rules, hooks and the sandbox were not checked.",
        "Run toolhost doctor again once the settings load.");
  }

  private static List<String> badRules(Path file, JsonNode content, ToolException reported) {
    List<String> errors = new ArrayList<>();
    for (Permission effect : List.of(Permission.DENY, Permission.ASK)) {
      for (JsonNode rule :
          content.path("permissions").path(effect.name().toLowerCase(Locale.ROOT))) {
        try {
          Policy.validate(effect, rule.asText());
        } catch (ToolException e) {
          String place =
              new RuleText(effect, rule.asText(), new Source(Scope.FLAG, file, file)).location();
          if (!reported.getMessage().contains(place)) {
            errors.add(place + ": " + e.getMessage());
          }
        }
      }
    }
    return errors;
  }

  private static void claudeFiles(Path root, List<Path> loaded, Report report) {
    List<Path> real = loaded.stream().map(RealPath::of).toList();
    for (String name : List.of("settings.json", "settings.local.json")) {
      Path file = root.resolve(".claude").resolve(name);
      if (Files.isRegularFile(file) && !real.contains(RealPath.of(file))) {
        report.warning(
            AREA,
            file + " is not loaded, so its rules, hooks and sandbox do not apply.",
            "Pass it with --settings, or copy it to .toolhost/"
                + name
                + " and run: toolhost trust");
      }
    }
  }

  private static void trust(ProjectTrust trust, Report report) {
    String fix = "Review the project with toolhost trust --dry-run, then run: toolhost trust";
    try {
      trust.requireGuards();
    } catch (ToolException e) {
      report.problem(
          "trust",
          "The project changed after you trusted its hooks or sandbox, so no call runs.",
          fix);
      return;
    }
    if (trust.isTrusted()) {
      report.ok(
          "trust", trust.isGranted() ? "The project is trusted." : "Nothing here needs trust.");
    } else {
      report.warning(
          "trust",
          "The project is not trusted as it stands, so only its deny and ask rules apply. Not in force, and not checked:\n"
              + String.join("\n", trust.summary()),
          fix);
    }
  }
}
