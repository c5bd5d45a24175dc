package dev.toolhost.tools.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Spill;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.tools.search.walk.FolderMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A project folder, searched through a real host. */
final class Project {
  final Path root;
  final Path home;
  private final Path scratch;
  private final List<String> denied = new ArrayList<>();

  Project(Path scratch) throws IOException {
    this.scratch = scratch.toRealPath();
    root = Files.createDirectories(this.scratch.resolve("project"));
    home = Files.createDirectories(this.scratch.resolve("home"));
  }

  Path write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  Path write(String name, byte[] content) throws IOException {
    Path file = root.resolve(name).normalize();
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  void link(String name, String target) throws IOException {
    Files.createSymbolicLink(root.resolve(name), Path.of(target));
  }

  void deny(String rule) {
    denied.add(rule);
  }

  HostBuilder host() {
    HostBuilder builder =
        ToolHost.builder()
            .project(root)
            .home(home.resolve(".toolhost"))
            .environment(Map.of("HOME", home.toString(), "TMPDIR", scratch.toString()))
            .tool(new Glob(new FolderMemory()))
            .tool(new Grep(new FolderMemory()));
    denied.forEach(builder::deny);
    return builder;
  }

  Outcome glob(String pattern, Object... options) throws Exception {
    return call(host(), "Glob", pattern, options);
  }

  Outcome grep(String pattern, Object... options) throws Exception {
    return call(host(), "Grep", pattern, options);
  }

  /** The lines that Grep shows in content mode. */
  List<String> lines(String pattern, Object... options) throws Exception {
    List<Object> all = new ArrayList<>(List.of("output_mode", "content"));
    all.addAll(List.of(options));
    return rows(grep(pattern, all.toArray()));
  }

  static Outcome call(HostBuilder builder, String tool, String pattern, Object... options)
      throws Exception {
    try (ToolHost host = builder.build();
        Session session = host.openSession()) {
      return session.call(tool, input(pattern, options));
    }
  }

  /** The options are names and values in turn. */
  static ObjectNode input(String pattern, Object... options) {
    ObjectNode input = Json.object().put("pattern", pattern);
    for (int i = 0; i < options.length; i += 2) {
      input.set((String) options[i], Json.toTree(options[i + 1]));
    }
    return input;
  }

  /** A successful call's whole result, without its notes. */
  static List<String> rows(Outcome outcome) throws IOException {
    assertThat(outcome.error()).isNull();
    Spill spill = outcome.result().spill();
    String text = spill == null ? outcome.text() : Files.readString(spill.path());
    String body = text.split("\n\n\\[", -1)[0];
    return body.matches("No (files|matches) found\\.") ? List.of() : List.of(body.split("\n", -1));
  }
}
