package dev.toolhost.runtime.extension;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An embedded host with a project and a user's folder of its own. */
abstract class OnHost {
  final List<String> notices = new CopyOnWriteArrayList<>();
  Path project;
  Path home;
  ToolHost host;
  Session session;

  /** Stands for a built-in tool. */
  static final class Fixed implements Tool<JsonNode, String> {
    @Override
    public String name() {
      return "Read";
    }

    @Override
    public String description() {
      return "Built in.";
    }

    @Override
    public Class<JsonNode> inputType() {
      return JsonNode.class;
    }

    @Override
    public Permission checkPermissions(JsonNode input) {
      return Permission.ALLOW;
    }

    @Override
    public String execute(JsonNode input, ToolContext context) {
      return "built in";
    }
  }

  @BeforeEach
  void openHost(@TempDir Path temp) throws Exception {
    Path root = temp.toRealPath();
    project = Files.createDirectories(root.resolve("project"));
    home = Files.createDirectories(root.resolve("home"));
    host = builder().build();
    session = host.openSession();
  }

  HostBuilder builder() {
    String root = String.valueOf(project.getParent());
    return ToolHost.builder()
        .project(project)
        .home(home)
        .environment(Map.of("PATH", System.getenv("PATH"), "HOME", root, "TMPDIR", root))
        .tool(new Fixed())
        .notices(notices::add);
  }

  @AfterEach
  void closeHost() {
    host.close();
  }

  Path write(Path file, String text) throws Exception {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    // A rewrite can fall within the file system's clock tick.
    host.configuration().reload();
    return file;
  }

  void trust() throws Exception {
    host.settings().trust().grant(host.files());
  }

  Outcome call(String tool, String json) throws Exception {
    return session.call(tool, Json.parse(json.replace('\'', '"')));
  }

  List<String> toolNames() throws Exception {
    return host.tools().items().stream().map(Tool::name).toList();
  }

  static void assertFails(Outcome outcome, ErrorKind kind, String text) {
    assertThat(outcome.error()).as(outcome.text()).isNotNull();
    assertThat(outcome.error().kind()).as(outcome.text()).isEqualTo(kind);
    assertThat(outcome.text()).contains(text);
  }
}
