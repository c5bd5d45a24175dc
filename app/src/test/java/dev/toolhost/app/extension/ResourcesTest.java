package dev.toolhost.app.extension;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.app.Scratch;
import dev.toolhost.tools.search.walk.Finding;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResourcesTest {
  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    scratch.write("secret.txt", "marigold");
    scratch.write("docs/a b.md", "\uFEFFplain 雪");
  }

  private void define(String file, String yaml) throws IOException {
    scratch.write(scratch.toolhostHome() + "/" + file + ".yaml", yaml);
  }

  private JsonNode read(String uri, String... flags) throws IOException {
    return scratch
        .run(
            Stream.concat(Stream.of("resources", "read", uri, "--output", "json"), Stream.of(flags))
                .toArray(String[]::new))
        .json();
  }

  private String text(String uri, String... flags) throws IOException {
    JsonNode envelope = read(uri, flags);
    return envelope.has("error")
        ? envelope.at("/error/kind").asText() + ": " + envelope.at("/error/message").asText()
        : envelope.at("/content/0/resource/text").asText();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../secret.txt",
        "..%2Fsecret.txt",
        "%2E%2E/secret.txt",
        "x/../../secret.txt",
        "link",
        "up/secret.txt",
        "ABSOLUTE",
        "a%00"
      })
  void aVariableCannotLeaveItsFolder(String name) throws Exception {
    define("resources/doc", "uri: doc:///{+name}\nfile: docs/{{name}}");
    Files.createSymbolicLink(scratch.project().resolve("docs/link"), Path.of("../secret.txt"));
    Files.createSymbolicLink(scratch.project().resolve("docs/up"), Path.of(".."));
    assertThat(text("doc:///a%20b.md")).isEqualTo("plain 雪");
    assertThat(text("doc:///" + name.replace("ABSOLUTE", scratch.project() + "/secret.txt")))
        .startsWith("invalid_input")
        .contains("inside");
  }

  @Test
  void readRulesGovernFilesTreesAndPrompts() throws Exception {
    define("resources/file", "uri: my://file\nfile: secret.txt");
    define("resources/tree", "uri: my://tree\ndirectory: .");
    define("prompts/must", "messages: [{resource: 'my://file'}]");
    define("prompts/may", "messages: [{resource: 'my://file', optional: true}]");
    String deny = "--deny=Read(secret.txt)";
    assertThat(text("my://file")).isEqualTo("marigold");
    assertThat(text("my://file", deny)).startsWith("denied");
    assertThat(text("my://tree", deny))
        .isEqualTo("docs/\n  a b.md\n[Permission rules hide some entries.]");
    assertThat(scratch.run("prompts", "get", "must").out()).contains("marigold");
    assertThat(scratch.run("prompts", "get", "must", deny).exitCode()).isEqualTo(3);
    assertThat(scratch.run("prompts", "get", "may", deny).out())
        .contains("is not included")
        .doesNotContain("marigold");
  }

  @Test
  void aFileOutsideTheProjectAsksAndABinaryOneIsABlob() throws Exception {
    Files.write(scratch.project().resolveSibling("data.bin"), new byte[] {0, -1});
    define("resources/out", "uri: my://out\nfile: ../data.bin");
    assertThat(text("my://out")).startsWith("needs_approval");
    assertThat(read("my://out", "--yes").at("/content/0/resource/blob").asText()).isEqualTo("AP8=");
  }

  @Test
  void aTreeHonoursDepthAndIgnoreFiles() throws Exception {
    scratch.write(".gitignore", "secret.txt");
    scratch.write("docs/deep/er/x", "");
    scratch.write("docs/deep/y", "");
    define("resources/tree", "uri: my://tree\ndirectory: .\ndepth: 2");
    assertThat(text("my://tree")).isEqualTo(".gitignore\ndocs/\n  a b.md\n  deep/\n");
  }

  @Test
  void aBrokenResourceDisablesOnlyItselfAndAFixedUriBeatsATemplate() throws Exception {
    define("resources/any", "uri: my://{word}\ntext: Just {{word}}.");
    define("resources/broken", "uri: my://broken\nfile: a\ntext: b");
    define("resources/fixed", "uri: my://fixed\ntext: Fixed.");
    assertThat(text("my://fixed")).isEqualTo("Fixed.");
    assertThat(text("my://other")).isEqualTo("Just other.");
    assertThat(text("my://broken")).startsWith("settings").contains("broken.yaml", "exactly one");
    Scratch.Ran listing = scratch.run("resources", "list");
    assertThat(listing.out()).contains("my://fixed", "my://{word}");
    assertThat(listing.err()).contains("broken.yaml");
  }

  @Test
  void aProjectsResourcesAndPromptsWaitForTrust() throws Exception {
    scratch.write(".toolhost/resources/r.yaml", "uri: my://{x}\ntext: hi");
    scratch.write(".toolhost/prompts/p.yaml", "text: hi");
    assertThat(text("my://a")).startsWith("untrusted");
    assertThat(scratch.run("prompts", "get", "p").exitCode()).isEqualTo(4);
    assertThat(scratch.run("resources", "list").out()).doesNotContain("my://");
  }

  @Test
  void rowsAreFoundByCheckedNamesAndBoundKeys() throws Exception {
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + scratch.project().resolve("d.db"));
        Statement sql = database.createStatement()) {
      sql.executeUpdate(
          """
          CREATE TABLE "odd ""name" (code TEXT PRIMARY KEY, n); INSERT INTO "odd ""name" VALUES ('007', 9007199254740993), ('7', 2);
          CREATE TABLE pairs (a, b, v, PRIMARY KEY (b, a)); INSERT INTO pairs VALUES (1, 2, 'x'), (3, 4, 'x');
          CREATE TABLE bare (v); INSERT INTO bare VALUES ('only');
          CREATE VIEW seen AS SELECT * FROM bare;
          CREATE TRIGGER loud AFTER INSERT ON BARE BEGIN SELECT 1; END;
          """);
    }
    define("resources/row", "uri: db:///{table}/{id}\nsqlite: d.db");
    define("resources/by-value", "uri: pair:///{id}\nsqlite: d.db\ntable: pairs\nkey: v");
    assertThat(text("db:///odd%20%22name/007"))
        .isEqualTo("{\"code\":\"007\",\"n\":9007199254740993}");
    define("resources/table", "uri: db:///{table}\nsqlite: d.db");
    assertThat(text("db:///bare")).contains("CREATE TABLE bare", "CREATE TRIGGER loud");
    assertThat(text("db:///PAIRS/2,1")).isEqualTo("{\"a\":1,\"b\":2,\"v\":\"x\"}");
    assertThat(text("db:///bare/1")).isEqualTo("{\"v\":\"only\"}");
    assertThat(text("db:///bare/0%20OR%201=1")).contains("has no row");
    assertThat(text("db:///bare%22--/1")).contains("has no table");
    assertThat(text("db:///sqlite_schema/1")).contains("has no table");
    assertThat(text("db:///pairs/1")).contains("Give b,a");
    assertThat(text("db:///seen/1")).contains("is a view");
    assertThat(text("pair:///x")).contains("several rows");
    assertThat(text("db:///bare/1", "--deny", "Read(d.db)")).startsWith("denied");
  }

  @Test
  void aTreeIsCutOnlyPastItsLimitAndSaysSo() {
    Path root = scratch.project();
    Tree tree = new Tree(root, 1, root);
    for (int i = 0; i < 20_000; i++) {
      assertThat(tree.add(new Finding.Row(i + "/a", false))).isTrue();
    }
    assertThat(tree.add(new Finding.Row("19999/b", false))).as("it needs no line").isTrue();
    assertThat(tree.text()).hasLineCount(20_000).endsWith("19999/\n");

    assertThat(tree.add(new Finding.Row("more", false))).isFalse();
    assertThat(tree.text()).contains("19999/\n[Cut after 20000 entries. Set depth");
  }

  @Test
  void aFileOverTheLimitIsRefused() throws Exception {
    try (RandomAccessFile sparse =
        new RandomAccessFile(scratch.project().resolve("big").toFile(), "rw")) {
      sparse.setLength((16 << 20) + 1);
    }
    define("resources/big", "uri: my://big\nfile: big");

    assertThat(text("my://big")).startsWith("failed").contains("over 16 MiB");
  }

  @Test
  void aTreeCanStartAtALink() throws Exception {
    Files.createSymbolicLink(scratch.project().resolve("link"), Path.of("docs"));
    define("resources/tree", "uri: my://tree\ndirectory: link");

    assertThat(text("my://tree")).isEqualTo("a b.md\n");
  }
}
