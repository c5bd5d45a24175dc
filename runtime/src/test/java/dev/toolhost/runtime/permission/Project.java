package dev.toolhost.runtime.permission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A project, a home and a spill folder on disk, with rules given as flags. */
final class Project {
  final Path base;
  final Path root;
  final Path userHome;
  final Path spills;
  final Grants grants = new Grants();
  final Map<String, String> environment = new HashMap<>();
  private final ObjectNode permissions = Json.object();
  private @Nullable String mode;

  Project(Path temp) throws IOException {
    base = temp.toRealPath();
    root = Files.createDirectories(base.resolve("project"));
    userHome = Files.createDirectories(base.resolve("user"));
    spills = base.resolve("tmp/spills");
    Files.createDirectories(root.resolve(".git"));
    environment.put("HOME", userHome.toString());
  }

  Project allow(String... rules) {
    return add("allow", rules);
  }

  Project ask(String... rules) {
    return add("ask", rules);
  }

  Project deny(String... rules) {
    return add("deny", rules);
  }

  Project mode(String name) {
    mode = name;
    return this;
  }

  Path file(String path) throws IOException {
    Path file = root.resolve(path).normalize();
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "text");
  }

  Path link(String path, Path target) throws IOException {
    return Files.createSymbolicLink(root.resolve(path), target);
  }

  Settings settings() throws ToolException, IOException {
    List<Path> files = List.of();
    if (permissions.has("ask")) {
      ObjectNode asks = Json.object();
      asks.putObject("permissions").set("ask", permissions.get("ask"));
      files = List.of(Files.writeString(root.resolve("asks.json"), asks.toString()));
    }
    return Settings.load(
        new SettingsRequest(
            root,
            root,
            userHome.resolve(".toolhost"),
            userHome,
            environment,
            files,
            rules("allow"),
            rules("deny"),
            mode,
            List.of()));
  }

  Policy policy() throws ToolException, IOException {
    return new Policy(settings(), spills);
  }

  Verdict decide(Subject subject) throws ToolException, IOException {
    return policy().decide(subject, grants);
  }

  Permission permission(Subject subject) throws ToolException, IOException {
    return decide(subject).permission();
  }

  /** One script a line, with ⏎ for a line break. */
  void expect(Permission expected, String scripts) throws Exception {
    Policy policy = policy();
    List<String> wrong = new ArrayList<>();
    for (String script : scripts.split("\n")) {
      Verdict verdict = policy.decide(bash(script.replace("⏎", "\n")), grants);
      if (verdict.permission() != expected) {
        wrong.add("\n" + script + " => " + verdict.permission() + ": " + verdict.reason());
      }
    }
    assertThat(wrong).as("should be " + expected).isEmpty();
  }

  Subject read(String path) {
    return call("Read", Permission.ALLOW, Access.read(root.resolve(path)));
  }

  Subject write(String path) {
    return call("Write", Permission.ASK, Access.write(root.resolve(path)));
  }

  Subject bash(String script) {
    return call("Bash", Permission.ASK, Access.shell(script, root));
  }

  static Subject fetch(String url) {
    return call("WebFetch", Permission.ASK, Access.fetch(URI.create(url)));
  }

  static Subject call(String tool, Permission own, Access... accesses) {
    return new Subject(tool, null, Json.object(), List.of(accesses), own, "Not this.", null, false);
  }

  static Subject mcp(String server, String tool, JsonNode input) {
    McpOrigin origin = new McpOrigin(server, tool);
    return new Subject(
        origin.fullName(),
        origin,
        input,
        List.of(Access.unknown()),
        Permission.ASK,
        "",
        null,
        false);
  }

  private Project add(String list, String... rules) {
    for (String rule : rules) {
      permissions.withArrayProperty(list).add(rule);
    }
    return this;
  }

  private List<String> rules(String list) {
    List<String> rules = new ArrayList<>();
    permissions.path(list).forEach(rule -> rules.add(rule.asText()));
    return rules;
  }
}
