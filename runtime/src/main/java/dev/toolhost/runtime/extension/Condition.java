package dev.toolhost.runtime.extension;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.process.Programs;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A YAML tool's {@code enabledWhen}. Everything that it names must hold. */
record Condition(
    boolean switchedOn,
    List<String> programs,
    List<String> files,
    List<String> variables,
    List<String> systems) {
  private static final String KEY = "enabledWhen";

  static Condition read(Declaration tool) throws ToolException {
    if (tool.json().path(KEY).isBoolean()) {
      return new Condition(tool.flag(KEY), List.of(), List.of(), List.of(), List.of());
    }
    Declaration when = tool.mapping(KEY);
    when.allowOnly(List.of("program", "file", "env", "os"));
    if (!List.of("linux", "macos", "windows").containsAll(when.texts("os"))) {
      throw Declaration.fault(KEY + ".os takes linux, macos and windows.");
    }
    return new Condition(
        true, when.texts("program"), when.texts("file"), when.texts("env"), when.texts("os"));
  }

  /** The first thing that is needed and missing, or null. */
  @Nullable String unmet(Settings settings) {
    try {
      for (String program : programs) {
        if (Programs.find(program, settings.projectRoot(), settings.environment()).isEmpty()) {
          return "the program " + program;
        }
      }
      for (String file : files) {
        Path path = settings.request().resolve(settings.projectRoot(), file);
        if (!Files.exists(path)) {
          return "the file " + path;
        }
      }
    } catch (InvalidPathException e) {
      return "a usable path in " + KEY;
    }
    for (String variable : variables) {
      if (settings.environment().getOrDefault(variable, "").isEmpty()) {
        return "the environment variable " + variable;
      }
    }
    if (!systems.isEmpty() && !systems.contains(thisSystem())) {
      return String.join(" or ", systems);
    }
    return switchedOn ? null : KEY + " to be true";
  }

  private static String thisSystem() {
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return name.startsWith("mac") ? "macos" : name.startsWith("windows") ? "windows" : name;
  }
}
