package dev.toolhost.app.extension;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Tool;
import dev.toolhost.app.Scratch;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows examples/README.md, on a copy. */
class ExamplesTest {
  private static final Path EXAMPLES = Path.of("../examples");

  private Scratch scratch;

  @BeforeEach
  void copyAndTrust(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    try (Stream<Path> files = Files.walk(EXAMPLES)) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(file -> !file.toString().matches(".*\\.(jar|class)"))
              .toList()) {
        Path copy = scratch.project().resolve(EXAMPLES.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    ok("trust");
  }

  private String ok(String... arguments) {
    Scratch.Ran ran = scratch.run(arguments);
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    return ran.out();
  }

  @Test
  void theYamlTool() {
    assertThat(ok("run", "--tool", "FirstLines", "file=config/app.json", "count=2"))
        .isEqualTo("{\n  \"database\": \"shop.db\",\n");
    assertThat(
            scratch
                .run("run", "--tool", "FirstLines", "file=shop.sql", "--deny", "Read(*.sql)")
                .exitCode())
        .isEqualTo(3);
  }

  @Test
  void theResources() {
    assertThat(ok("resources", "list"))
        .contains(
            "project://structure",
            "project://standards",
            "config://app",
            "db://schema",
            "db:///{table}/{id}")
        .doesNotContain("Not listed");
    assertThat(ok("resources", "read", "project://structure"))
        .contains("config/\n  app.json\n", "\nshop.db\n")
        .doesNotContain(".toolhost");
    assertThat(ok("resources", "read", "project://standards")).contains("whole cents");
    assertThat(ok("resources", "read", "config://app")).contains("poolSize");
    assertThat(ok("resources", "read", "db://schema"))
        .contains("CREATE TABLE orders", "CREATE VIEW");
    assertThat(ok("resources", "read", "db:///customers/2"))
        .contains("{\"id\":2,\"name\":\"Corner Bookshop\",\"city\":\"東京\"}");
  }

  @Test
  void thePrompts() {
    assertThat(ok("prompts", "get", "code-review", "code=x = 1"))
        .contains("Review this code.\nList each", "x = 1");
    assertThat(
            ok("prompts", "get", "code-review", "code={{focus}}", "language=SQL", "focus=security"))
        .contains("Review this SQL code.\nConcentrate on security.\nList each", "{{focus}}");
    assertThat(scratch.run("prompts", "get", "code-review").exitCode()).isEqualTo(2);
    assertThat(ok("prompts", "get", "debug-error", "error=it broke"))
        .containsSubsequence("it broke", "order 7 failed", "poolSize");
  }

  @Test
  void thePluginCompilesAgainstToolApiAlone() throws Exception {
    String api =
        Stream.of(
                Tool.class,
                JsonNode.class,
                JsonProcessingException.class,
                JsonProperty.class,
                Nullable.class)
            .map(
                type ->
                    Path.of(
                            URI.create(
                                type.getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toString()))
                        .toString())
            .collect(Collectors.joining(File.pathSeparator));
    Path plugin = scratch.project().resolve("plugin");
    compile(api, plugin.resolve("WordCount.java"));
    Path jar =
        Files.createDirectories(scratch.project().resolve(".toolhost/plugins"))
            .resolve("word-count.jar");
    assertThat(
            java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "-cf", jar.toString(), "-C", plugin.toString(), "."))
        .isZero();
    scratch.write("words.txt", "one two\nthree");
    assertThat(scratch.run("run", "--tool", "WordCount", "words.txt").exitCode()).isEqualTo(4);
    ok("trust");
    assertThat(ok("run", "--tool", "WordCount", "words.txt")).isEqualTo("{\"words\":3}\n");
  }

  @Test
  void theEmbedding() throws Exception {
    Path folder = scratch.project().resolve("embedding");
    String classPath = System.getProperty("java.class.path");
    compile(classPath, folder.resolve("Embed.java"));
    Process java =
        scratch
            .process()
            .command(
                Scratch.javaCommand(getClass()).get(0),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath + File.pathSeparator + folder,
                "Embed",
                "config/app.json")
            .redirectErrorStream(true)
            .start();
    assertThat(new String(java.getInputStream().readAllBytes(), UTF_8)).contains("poolSize");
    assertThat(java.waitFor()).isZero();
  }

  private static void compile(String classPath, Path source) {
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    classPath,
                    "-d",
                    source.getParent().toString(),
                    source.toString()))
        .isZero();
  }
}
