package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * Every settings file read by itself, for when {@link Settings#load} stops at the first bad one.
 *
 * @param parsed the content of each file that parses, highest rank first
 * @param errors why each other file does not
 */
public record FileSurvey(Path projectRoot, Map<Path, JsonNode> parsed, List<String> errors) {
  /** Fails where the project's root cannot be told. */
  public static FileSurvey of(SettingsRequest request) throws ToolException {
    Layout layout = Layout.find(request);
    Map<Path, JsonNode> parsed = new LinkedHashMap<>();
    List<String> errors = new ArrayList<>();
    Stamps stamps = new Stamps();
    List<Layout> enclosing = layout.enclosing();
    List<Path> rootFiles = new ArrayList<>(layout.rootFiles());
    enclosing.forEach(outer -> rootFiles.addAll(outer.rootFiles()));
    for (Path path : new LinkedHashSet<>(layout.candidateFiles(enclosing))) {
      boolean named = layout.flagFiles().contains(path);
      if (!named && !stamps.hasContent(path)) {
        continue;
      }
      try {
        SettingsFile file =
            !named && rootFiles.contains(path)
                ? SettingsFile.readIfOurs(path, layout.root())
                : SettingsFile.read(Scope.FLAG, path, layout.root());
        if (file != null) {
          parsed.put(path, file.root());
        }
      } catch (ToolException e) {
        errors.add(e.getMessage());
      }
    }
    return new FileSurvey(layout.root(), parsed, errors);
  }
}
