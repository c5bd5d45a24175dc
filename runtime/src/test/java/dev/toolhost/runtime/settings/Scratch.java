package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A project and a user's home under a test's temporary folder. */
public final class Scratch {
  public final Path project;
  public final Path userHome;
  public final Path home;
  public final Map<String, String> environment = new HashMap<>();
  public final SafeFiles files;

  public Scratch(Path folder) throws IOException {
    userHome = Files.createDirectories(folder.resolve("user")).toRealPath();
    project = userHome.resolve("project");
    Files.createDirectories(project.resolve(".git"));
    home = userHome.resolve(".toolhost");
    files = new SafeFiles(home);
  }

  /** The name is relative to the project, or to the user's home after {@code ~/}. */
  public Path write(String name, String text) throws IOException {
    Path file = name.startsWith("~/") ? userHome.resolve(name.substring(2)) : project.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Like {@link #write}, with {@code '} for {@code "}. */
  public Path json(String name, String text) throws IOException {
    return write(name, text.replace('\'', '"'));
  }

  public Settings load(Path... flagFiles) throws ToolException {
    return loadFrom(project, flagFiles);
  }

  public Settings loadFrom(Path workingDirectory, Path... flagFiles) throws ToolException {
    return Settings.load(
        new SettingsRequest(
            workingDirectory,
            null,
            home,
            userHome,
            environment,
            List.of(flagFiles),
            List.of(),
            List.of(),
            null,
            List.of()));
  }

  public Settings trust() throws ToolException, InterruptedException {
    load().trust().grant(files);
    return load();
  }

  public SettingsEditor editor() throws ToolException {
    return new SettingsEditor(load(), files);
  }

  public static ObjectNode object(String text) throws IOException {
    return (ObjectNode) Json.parse(text.replace('\'', '"'));
  }

  static List<String> rules(Settings settings) {
    return settings.rules().stream().map(rule -> rule.effect() + " " + rule.text()).toList();
  }
}
