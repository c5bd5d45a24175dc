package dev.toolhost.tools.search;

import static dev.toolhost.tools.search.Project.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrepTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path scratch) throws IOException {
    project = new Project(scratch);
  }

  @Test
  void aNamedFileIsSearchedWhateverTheGlob() throws Exception {
    project.write("lib/a.txt", "one\n");
    for (String glob : List.of("lib/*.txt", "lib/a.txt", "*.md", "!*.txt")) {
      assertThat(project.lines("one", "path", "lib/a.txt", "glob", glob))
          .as(glob)
          .containsExactly("1:one");
    }
  }

  @Test
  void hasThreeModes() throws Exception {
    project.write("a.txt", "one\ntwo two\nTwo");
    project.write(".b/c.txt", "two\n");
    project.write("empty.txt", "");
    assertThat(project.grep("two").text()).isEqualTo(".b/c.txt\na.txt");
    assertThat(rows(project.grep("two", "output_mode", "count", "-i", true)))
        .containsExactly(".b/c.txt:1", "a.txt:2");
    assertThat(project.lines("two")).containsExactly(".b/c.txt:1:two", "a.txt:2:two two");
    assertThat(project.lines("Two", "-n", false)).containsExactly("a.txt:Two");
    assertThat(project.lines("Two", "path", "a.txt")).containsExactly("3:Two");
    assertThat(project.grep("^$").text()).isEqualTo("No matches found.");
  }

  @Test
  void showsContextWithSeparators() throws Exception {
    project.write("a", "1\nx\n3\n4\n5\nx\nx\n8\n");
    project.write("b", "x\n");
    assertThat(project.lines("x", "-C", 1))
        .containsExactly(
            "a-1-1", "a:2:x", "a-3-3", "--", "a-5-5", "a:6:x", "a:7:x", "a-8-8", "--", "b:1:x");
    assertThat(project.lines("4", "context", 2, "-A", 0))
        .containsExactly("a-2-x", "a-3-3", "a:4:4");
    assertThat(project.grep("x", "-A", 2001).error().message()).contains("0 to 2000");
    assertThat(project.grep("x", "-B", -1).error().kind()).isEqualTo(ErrorKind.INVALID_INPUT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void contextAndNumbersHoldAcrossChunks(boolean multiline) throws Exception {
    Random random = new Random(7);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      lines.add("é".repeat(random.nextInt(60)) + (random.nextInt(9) == 0 ? "marigold" : i));
    }
    project.write("big", String.join("\r\n", lines));
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      if (lines
          .subList(Math.max(0, i - 2), Math.min(lines.size(), i + 4))
          .toString()
          .contains("marigold")) {
        expected.add((i + 1) + (lines.get(i).contains("marigold") ? ":" : "-") + lines.get(i));
      }
    }
    List<String> found =
        project.lines(
            "mari.old$", "path", "big", "-B", 3, "-A", 2, "head_limit", 0, "multiline", multiline);
    assertThat(found.stream().filter(row -> !row.equals("--")).toList()).isEqualTo(expected);
  }

  @Test
  void keepsOrderWhenManyFilesHaveManyMatches() throws Exception {
    List<String> expected = new ArrayList<>();
    String line = "x".repeat(200);
    for (char folder = 'a'; folder < 'i'; folder++) {
      project.write(folder + "/f", (line + "\n").repeat(10_000));
      for (int i = 1; i <= 10_000; i++) {
        expected.add(folder + "/f:" + i + ":" + line);
      }
    }
    assertThat(project.lines("x", "head_limit", 0).equals(expected)).isTrue();
    Outcome page = project.grep("x", "output_mode", "content", "offset", 9_999, "head_limit", 2);
    assertThat(rows(page)).isEqualTo(expected.subList(9_999, 10_001));
    assertThat(page.text()).contains("offset=10001");
  }

  @Test
  void filtersByGlobAndType() throws Exception {
    for (String name : List.of("src/a.ts", "src/a.test.ts", "src/b.py", "docs/c.md")) {
      project.write(name, "x\n");
    }
    assertThat(rows(project.grep("x", "glob", "*.{py,md}")))
        .containsExactly("docs/c.md", "src/b.py");
    assertThat(rows(project.grep("x", "glob", "*.py, *.md")))
        .containsExactly("docs/c.md", "src/b.py");
    assertThat(rows(project.grep("x", "glob", "src/*.ts !*.test.ts"))).containsExactly("src/a.ts");
    assertThat(rows(project.grep("x", "glob", "!src"))).containsExactly("docs/c.md");
    assertThat(rows(project.grep("x", "glob", "src/*.py", "path", "src")))
        .containsExactly("src/b.py");
    assertThat(rows(project.grep("x", "glob", "!src/*.ts", "path", "src")))
        .containsExactly("src/b.py");
    assertThat(rows(project.grep("x", "glob", "!{src,}"))).containsExactly("docs/c.md");
    assertThat(rows(project.grep("x", "type", "python"))).containsExactly("src/b.py");
    assertThat(rows(project.grep("x", "type", "ts", "glob", "*.test.*")))
        .containsExactly("src/a.test.ts");
    assertThat(rows(project.grep("x", "type", "py", "glob", "src/b.py, docs/c.md")))
        .containsExactly("src/b.py");
    assertThat(project.grep("x", "type", "nope").error().message()).contains("nope", "rust");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gen/*", "gen/", "gen/**", "/gen", "gen/*\n!gen/.keep"})
  void searchesAnIgnoredFolderThatIsNamed(String rule) throws Exception {
    project.write(".gitignore", rule);
    project.write("gen/deep/a.txt", "marigold\n");
    assertThat(rows(project.grep("marigold"))).isEmpty();
    for (String path : List.of("gen", "gen/deep", "gen/deep/a.txt")) {
      assertThat(rows(project.grep("marigold", "path", path))).containsExactly("gen/deep/a.txt");
    }
  }

  @Test
  void rulesFromAboveStillHoldInAnOrdinaryFolder() throws Exception {
    project.write(".gitignore", "*.log\n/src/out\n");
    for (String name : List.of("src/a.log", "src/out/b", "src/c")) {
      project.write(name, "marigold\n");
    }
    assertThat(rows(project.grep("marigold", "path", "src"))).containsExactly("src/c");
  }

  @Test
  void multilineMatchesSpanLines() throws Exception {
    project.write("a", "x\r\nstruct {\r\n  id\r\n}\r\ny\r\n}\r\n");
    assertThat(project.lines("struct \\{.*?\\}", "multiline", true))
        .containsExactly("a:2:struct {", "a:3:  id", "a:4:}");
    assertThat(project.lines("id\\n\\}\\n", "multiline", true))
        .containsExactly("a:3:  id", "a:4:}");
    assertThat(project.lines("\\Ax|\\Ay", "multiline", true)).containsExactly("a:1:x");
    assertThat(project.lines("\\{\\s+id")).isEmpty();
  }

  @Test
  void multilineSaysWhenAFileIsTooLarge() throws Exception {
    project.write("fits", "filler\n".repeat(300_000) + "a\nb\n");
    project.write("huge", "filler\n".repeat(FileSearch.MAX_WHOLE_BYTES / 6));
    Outcome outcome = project.grep("a\\nb", "multiline", true);
    assertThat(rows(outcome)).containsExactly("fits");
    assertThat(outcome.text()).contains("without multiline: huge");
  }

  @Test
  void readsFilesAsPeopleSaveThem() throws Exception {
    project.write("bom", "\uFEFFgrüße\n");
    project.write("crlf", "grüße\r\n");
    project.write("utf16be", "grüße\r\n".getBytes(StandardCharsets.UTF_16));
    project.write(
        "utf16le",
        ("\uFEFF" + "🙂\n".repeat(30_000) + "grüße").getBytes(StandardCharsets.UTF_16LE));
    project.write("latin1", "grün\n".getBytes(StandardCharsets.ISO_8859_1));
    assertThat(project.lines("^GRÜẞE$", "-i", true))
        .containsExactly("bom:1:grüße", "crlf:1:grüße", "utf16be:1:grüße", "utf16le:30001:grüße");
    assertThat(rows(project.grep("gr.n"))).containsExactly("latin1");
    assertThat(rows(project.grep("\\r$"))).containsExactly("crlf", "utf16be");
  }

  @Test
  void skipsBinaryFilesUnlessNamed() throws Exception {
    project.write("early", "\0marigold\n");
    project.write("late", "marigold\n" + "x".repeat(5000) + "\0");
    Outcome outcome = project.grep("marigold");
    assertThat(rows(outcome)).isEmpty();
    assertThat(outcome.text()).contains("Skipped 2 with binary content");
    assertThat(rows(project.grep("marigold", "path", "early"))).containsExactly("early");
  }

  @ParameterizedTest
  @ValueSource(ints = {2_000, 65_530, 1_048_270, 1_048_570, 3_000_000})
  void showsAWindowOnALongLine(int bytesBefore) throws Exception {
    project.write(
        "a",
        "first\n"
            + "é".repeat(bytesBefore / 2)
            + "<marigold>"
            + "z".repeat(200_000)
            + "\nmarigold");
    List<String> lines = project.lines("mari\\w+d");
    assertThat(lines).hasSize(2).endsWith("a:3:marigold");
    assertThat(lines.get(0))
        .matches("a:2:\\[... \\d+ bytes cut ...]é+<marigold>z+\\[... \\d+ bytes cut ...]")
        .hasSizeLessThan(600);
  }

  @Test
  void reachesAMarkerAtTheEndOfASpillFileUnasked() throws Exception {
    record Nothing() {}
    Tool<Nothing, String> dump =
        new Tool<>() {
          @Override
          public String name() {
            return "Dump";
          }

          @Override
          public String description() {
            return "Returns one long line.";
          }

          @Override
          public Class<Nothing> inputType() {
            return Nothing.class;
          }

          @Override
          public String execute(Nothing input, ToolContext context) {
            return "[" + "123,".repeat(50_000) + "\"MARKER\"]";
          }
        };
    Path spill;
    try (ToolHost host = project.host().tool(dump).allow("Dump").build();
        Session session = host.openSession()) {
      spill = session.call("Dump", Json.object()).result().spill().path();
    }
    assertThat(project.lines("MARKER", "path", spill.toString()))
        .singleElement()
        .asString()
        .endsWith("123,\"MARKER\"]")
        .hasSizeLessThan(600);
  }

  @Test
  void neverOpensADevice() throws Exception {
    assumeTrue(Files.exists(Path.of("/dev/zero")), "no /dev/zero");
    Outcome outcome =
        Project.call(project.host().mode("bypassPermissions"), "Grep", "x", "path", "/dev/zero");
    assertThat(outcome.text()).contains("pipe or device");
  }

  @Test
  void badPatternIsAnError() throws Exception {
    assertThat(project.grep("call(").error().kind()).isEqualTo(ErrorKind.INVALID_INPUT);
  }

  @Test
  void slowSearchEndsAtItsTimeout() throws Exception {
    Random random = new Random(1);
    StringBuilder noise = new StringBuilder();
    random.ints(1_000_000, 'a', 'c').forEach(noise::appendCodePoint);
    for (int i = 0; i < 6; i++) {
      project.write(i + "/noise", noise.toString());
    }
    try (ToolHost host = project.host().build();
        Session session = host.openSession()) {
      ToolCall call =
          ToolCall.of("Grep", Project.input("a[ab]{20000}[cd]"))
              .withTimeout(Duration.ofMillis(300));
      assertThat(session.start(call).outcome().get().error().kind()).isEqualTo(ErrorKind.TIMEOUT);
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("toolhost-search")) {
        thread.join();
      }
    }
  }
}
