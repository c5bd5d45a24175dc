package dev.toolhost.runtime.extension;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.Tool;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginTest extends OnHost {
  private static final String SOURCE =
      """
      import dev.toolhost.api.*;
      import java.util.*;

      public class Counter implements Tool<Counter.Input, String> {
        public record Input() {}
        private int calls;
        public String name() { return "Counter"; }
        public String description() { return "Counts."; }
        public Class<Input> inputType() { return Input.class; }
        public Permission checkPermissions(Input input) { return Permission.ALLOW; }
        public String execute(Input input, ToolContext context) { return "" + ++calls; }

        public static class Impostor extends Counter { public String name() { return "Read"; } }
        public static class Throws extends Counter { public Throws() { throw new IllegalStateException("no licence"); } }
        public static class Peeks extends Counter {
          public String name() { return dev.toolhost.runtime.ToolHost.class.getSimpleName(); }
        }
        public static class Fickle extends Counter {
          private final Set<String> asked = new HashSet<>();
          private void once(String what) { if (!asked.add(what)) throw new Error("no " + what); }
          public String name() { return "Fickle"; }
          public String description() { once("description"); return "Works once."; }
          public com.fasterxml.jackson.databind.JsonNode parameters() { once("schema"); return super.parameters(); }
        }
        public static class Moody extends Counter {
          private boolean ran;
          public String name() { return "Moody"; }
          public boolean isEnabled() { if (ran) throw new Error("sulks"); return true; }
          public String execute(Input input, ToolContext context) { ran = true; return "ran"; }
        }
        public static class Unfinished extends Counter { public String description() { throw new Error("to do"); } }
        public static class Undefined extends Prompts implements PromptSource.Prompt {
          public Listing<Prompt> prompts() { return Listing.of(List.of(this)); }
          public com.fasterxml.jackson.databind.node.ObjectNode definition() { throw new Error("undefined"); }
          public com.fasterxml.jackson.databind.node.ObjectNode get(Map<String, String> given, ToolContext context) { return null; }
        }
        public static class Prompts implements PromptSource {
          public Listing<Prompt> prompts() { return new Listing<>(List.of(), List.of("asked")); }
          public Optional<Prompt> findPrompt(String name) { throw new IllegalStateException("bug"); }
        }
      }
      """;

  @TempDir static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    Path source = Files.writeString(classes.resolve("Counter.java"), SOURCE);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    source.toString()))
        .isZero();
  }

  private static void pack(Path folder, Class<?> service, String providers) throws IOException {
    Path jar = Files.createDirectories(folder.resolve("plugins")).resolve("counter.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (String name : classes.toFile().list()) {
        out.putNextEntry(new JarEntry(name));
        Files.copy(classes.resolve(name), out);
      }
      out.putNextEntry(new JarEntry("META-INF/services/" + service.getName()));
      out.write(providers.replace(' ', '\n').getBytes(UTF_8));
    }
  }

  @Test
  void aBrokenClassOrJarDisablesOnlyItself() throws Exception {
    pack(home, Tool.class, "Missing Counter$Throws Counter$Impostor Counter$Peeks Counter");
    write(home.resolve("plugins/bad.jar"), "not a jar");
    assertThat(toolNames()).containsExactly("Read", "Counter");
    assertThat(String.join("\n", host.tools().problems()))
        .hasLineCount(5)
        .containsSubsequence("bad.jar", "Missing", "no licence", "built-in", "runtime/ToolHost");
    assertThat(call("Read", "{}").text()).isEqualTo("built in");
    assertThat(call("Counter", "{}").text()).isEqualTo("1");
  }

  @Test
  void stateSurvivesAChangeOfSettings() throws Exception {
    pack(home, Tool.class, "Counter");
    assertThat(call("Counter", "{}").text()).isEqualTo("1");
    write(home.resolve("settings.json"), "{}");
    assertThat(call("Counter", "{}").text()).isEqualTo("2");
    Files.delete(home.resolve("plugins/counter.jar"));
    assertFails(call("Counter", "{}"), ErrorKind.UNKNOWN_TOOL, "Counter");
  }

  @Test
  void aProjectsPluginWaitsForTrust() throws Exception {
    pack(project.resolve(".toolhost"), Tool.class, "Counter$Throws Counter");
    assertFails(call("Counter", "{}"), ErrorKind.UNTRUSTED, "toolhost trust");
    assertThat(host.tools().problems()).as("no constructor has run").isEmpty();
    trust();
    assertThat(call("Counter", "{}").text()).isEqualTo("1");
  }

  @Test
  void aPluginCanSupplyPromptsAndItsBugIsContained() throws Exception {
    pack(home, PromptSource.class, "Counter$Prompts");
    assertThat(host.extensions().prompts().prompts().problems()).containsExactly("asked");
    assertThat(host.extensions().prompts().findPrompt("any")).isEmpty();
    assertThat(notices).singleElement().asString().contains("Counter$Prompts", "bug");
  }

  @Test
  void aToolThatStartsToThrowBreaksNoListing() throws Exception {
    pack(home, Tool.class, "Counter$Unfinished Counter$Fickle Counter$Moody Counter");
    assertThat(call("Moody", "{}").text()).isEqualTo("ran");

    assertThat(toolNames()).containsExactly("Read", "Fickle", "Counter");
    assertThat(host.tool("Fickle").description()).isEqualTo("Works once.");
    assertThat(call("Fickle", "{}").text()).isEqualTo("1");
    assertThat(String.join("\n", host.tools().problems()))
        .hasLineCount(2)
        .contains("to do", "sulks");
    assertFails(call("Moody", "{}"), ErrorKind.DISABLED, "sulks");
    assertFails(call("Countr", "{}"), ErrorKind.UNKNOWN_TOOL, "Counter");
  }

  @Test
  void aPromptWithoutADefinitionBreaksNoListing() throws Exception {
    pack(home, PromptSource.class, "Counter$Undefined");
    write(home.resolve("prompts/good.yaml"), "text: hi");

    assertThat(host.extensions().prompts().prompts().items()).hasSize(1);
    assertThat(host.extensions().prompts().prompts().problems())
        .singleElement()
        .asString()
        .contains("undefined");
  }

  @Test
  void hostsThatSharePluginsShareTheirStateButNotTheirTrust() throws Exception {
    pack(project.resolve(".toolhost"), Tool.class, "Counter");
    trust();
    try (LoadedPlugins shared = new LoadedPlugins()) {
      assertThat(countInANewHost(shared).text()).isEqualTo("1");
      assertThat(countInANewHost(shared).text()).isEqualTo("2");

      pack(project.resolve(".toolhost"), Tool.class, "Counter Counter$Moody");
      assertFails(countInANewHost(shared), ErrorKind.UNTRUSTED, "toolhost trust");
      trust();
      assertThat(countInANewHost(shared).text()).isEqualTo("1");
    }
  }

  private Outcome countInANewHost(LoadedPlugins shared) throws Exception {
    try (ToolHost another = builder().plugins(shared).build()) {
      return another.openSession().call("Counter", Json.object());
    }
  }

  @Test
  void everyMethodOfAToolReachesThePlugin() {
    assertThat(PluginTool.class.getMethods())
        .filteredOn(method -> method.getDeclaringClass().equals(Tool.class))
        .extracting(Method::getName)
        .as("a plugin may have no origin")
        .containsExactly("origin");
  }
}
