package dev.toolhost.tools.search;

import static dev.toolhost.tools.search.Project.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path scratch) throws IOException {
    project = new Project(scratch);
  }

  private void touch(String... names) throws IOException {
    for (String name : names) {
      project.write(name, "marigold\n");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lib/**/*.txt         | lib/a.txt lib/x/b.txt
          lib/*.txt            | lib/a.txt
          *.txt                | lib/a.txt lib/x/b.txt top.txt
          ./*.txt              | top.txt
          .ci/*.yml            | .ci/build.yml
          **/*.{yml,tsx}       | .ci/build.yml app/[id]/page.tsx
          {lib/*,**/a}.txt     | lib/a.txt
          {lib/x,.ci}/*        | .ci/build.yml lib/x/b.txt
          lib/                 | lib/a.txt lib/x/b.txt
          lib/x/b.txt          | lib/x/b.txt
          lib/[^/]*            | lib/a.txt
          */?.txt              | lib/a.txt
          [!a].txt             | lib/x/b.txt
          app/[id]/*           | app/[id]/page.tsx
          app/\\[id\\]/*       | app/[id]/page.tsx
          {top.txt,lib}/*.txt  | lib/a.txt
          {lib,lib/x}/**       | lib/a.txt lib/x/b.txt
          {top.txt,}           | top.txt
          [^/]op.txt           | top.txt
          lib/x/../*.txt       | lib/a.txt
          """)
  void findsWhatThePatternSays(String pattern, String expected) throws Exception {
    touch(
        "lib/a.txt", "lib/x/b.txt", "top.txt", ".ci/build.yml", "app/[id]/page.tsx", ".git/c.txt");
    assertThat(rows(project.glob(pattern))).containsExactly(expected.split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[a",
        "{a,b",
        "*/../x",
        "**/*.@(js|ts)",
        "a\\",
        "{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"
      })
  void badPatternIsAnError(String pattern) throws Exception {
    assertThat(project.glob(pattern).error().kind()).isEqualTo(ErrorKind.INVALID_INPUT);
  }

  @Test
  void aGlobOfTooManyPartsIsRefused() throws Exception {
    assertThat(project.glob("*/".repeat(60) + "a").error().message()).contains("60 parts");
  }

  @Test
  void missingPathIsAnErrorButAMissingPrefixFindsNothing() throws Exception {
    assertThat(project.glob("*", "path", "nowhere").error().message())
        .contains("nowhere", "no such");
    assertThat(project.glob("nowhere/*").text()).isEqualTo("No files found.");
  }

  @Test
  void bothToolsLeaveOutWhatGitIgnoresAndSaySo() throws Exception {
    project.write(".gitignore", "\uFEFFnode_modules/\r\n");
    touch("README.md", "docs/use.md");
    for (int i = 0; i < 500; i++) {
      touch("node_modules/p" + i % 7 + "/" + i + ".md");
    }
    for (Outcome outcome : List.of(project.glob("**/*.md"), project.grep("marigold"))) {
      assertThat(rows(outcome)).containsExactly("README.md", "docs/use.md");
      assertThat(outcome.text()).contains("Skipped 1 that git ignores");
    }
    Outcome all = project.glob("**/*.md", "include_ignored", true);
    assertThat(rows(all)).hasSize(100);
    assertThat(all.text()).contains("Truncated", "offset=100");
    assertThat(rows(project.glob("node_modules/**/*.md", "head_limit", 0))).hasSize(500);
  }

  @Test
  void pagesJoinUpToTheWholeList() throws Exception {
    for (int i = 0; i < 300; i++) {
      touch("d" + i % 11 + "/e" + i % 3 + "/" + i);
    }
    List<String> paged = new ArrayList<>();
    for (int offset = 0; offset < 300; offset += 100) {
      Outcome page = project.glob("*", "offset", offset);
      assertThat(page.text().contains("Truncated")).isEqualTo(offset < 200);
      paged.addAll(rows(page));
    }
    assertThat(paged).hasSize(300).isSorted().isEqualTo(rows(project.glob("*", "head_limit", 0)));
    assertThat(project.glob("*", "offset", 300).text()).contains("end at 300");
  }

  @Test
  void aVeryWideFolderIsListedWholeAndInOrder() throws Exception {
    for (int i = 0; i < 4200; i++) {
      touch("w/" + i);
    }
    touch("w/5x/inner");
    assertThat(rows(project.glob("*", "head_limit", 0)))
        .hasSize(4201)
        .isSorted()
        .contains("w/5x/inner");
  }

  @Test
  void followsANamedLinkUnderDenyRulesAndEndsLoops() throws Exception {
    touch("common/a.txt", "common/private.txt", "app/own.txt");
    project.link("app/shared", "../common");
    project.link("common/loop", "../common");
    project.link("common/self", "self");
    project.deny("Read(./common/private.txt)");
    assertThat(rows(project.glob("shared/*.txt", "path", "app")))
        .containsExactly("app/shared/a.txt");
    Outcome deep = project.glob("shared/**/*.txt", "path", "app");
    assertThat(rows(deep)).containsExactly("app/shared/a.txt");
    assertThat(deep.text()).contains("symbolic link", "app/shared/loop").doesNotContain("private");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"../outside/*", "{.,../outside}/*", "OUTSIDE/*", "away/*", "../outside/o.txt"})
  void patternThatLeavesTheProjectAsks(String written) throws Exception {
    Path outside = project.write("../outside/o.txt", "marigold").getParent();
    project.link("away", "../outside");
    String pattern = written.replace("OUTSIDE", outside.toString());
    assertThat(project.glob(pattern).error().kind()).isEqualTo(ErrorKind.NEEDS_APPROVAL);
    assertThat(project.grep("marigold", "glob", pattern).error().kind())
        .isEqualTo(ErrorKind.NEEDS_APPROVAL);
    Outcome allowed =
        Project.call(
            project.host().allow("Read(/" + outside.getParent() + "/**)"), "Glob", pattern);
    assertThat(rows(allowed)).singleElement().asString().endsWith("/o.txt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Read(**/diary.txt)", "Read(./diary.txt)", "Read(diary.*)"})
  void deniedFileNeverAppears(String rule) throws Exception {
    project.write("diary.txt", "marigold secret\n");
    touch("other.txt");
    project.link("alias.txt", "diary.txt");
    project.deny(rule);
    for (Outcome outcome :
        List.of(project.glob("*.txt"), project.grep("marigold", "output_mode", "content"))) {
      assertThat(outcome.text()).contains("other.txt").doesNotContain("diary", "secret", "alias");
    }
    assertThat(project.glob("./diary.txt").error().kind()).isEqualTo(ErrorKind.DENIED);
    assertThat(project.grep("secret", "path", "alias.txt").error().kind())
        .isEqualTo(ErrorKind.DENIED);
    assertThat(project.glob("diar*").text()).isEqualTo(project.glob("zebra*").text());
  }

  @Test
  void denyRuleWithTwoStarsCoversEveryDepth() throws Exception {
    touch("lib/a.txt", "lib/x/b.txt", "lib/c.md");
    project.deny("Read(lib/**/*.txt)");
    assertThat(rows(project.glob("**"))).containsExactly("lib/c.md");
  }

  @Test
  void patternIsRelativeToAPathAboveTheWorkingDirectory() throws Exception {
    touch("lib/a.txt", "../lib/b.txt");
    Outcome outcome =
        Project.call(project.host().mode("bypassPermissions"), "Glob", "lib/*", "path", "..");
    assertThat(rows(outcome)).containsExactly(project.root.resolveSibling("lib/b.txt").toString());
  }

  @Test
  void aPrefixInALockedFolderIsAnError() throws Exception {
    touch("locked/in/a.txt");
    Path locked = project.root.resolve("locked");
    Files.setPosixFilePermissions(locked, Set.of());
    try {
      assumeFalse(Files.isReadable(locked), "this user reads everything");
      assertThat(project.glob("locked/in/*").error().message()).contains("permission denied");
    } finally {
      Files.setPosixFilePermissions(locked, PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void aHugeIgnoreFileIsCutBetweenRules() throws Exception {
    String head = "*.o\n#";
    project.write(".gitignore", head + "x".repeat((4 << 20) - head.length() - 2) + "\n*.log\n");
    touch("a.c", "a.o");
    assertThat(rows(project.glob("a.*"))).containsExactly("a.c");
  }

  @Test
  void nameWithALineBreakIsOneRow() throws Exception {
    touch("a\nb.txt");
    assertThat(rows(project.glob("*.txt"))).containsExactly("a\\nb.txt");
  }

  @Test
  void generatedTextListsFilesOrIsExplained() throws Exception {
    touch("a/a", "b");
    String[] pieces = "a b * ** ? [ ] { } , ! \\ a/ */ - ( |".split(" ");
    Random random = new Random(4);
    int found = 0;
    try (ToolHost host = project.host().build();
        Session session = host.openSession()) {
      for (int round = 0; round < 1000; round++) {
        StringBuilder glob = new StringBuilder();
        random.ints(1 + random.nextInt(4), 0, pieces.length).forEach(i -> glob.append(pieces[i]));
        Outcome outcome = session.call("Glob", Project.input(glob.toString()));
        if (outcome.error() == null) {
          assertThat(rows(outcome)).as("%s", glob).isSubsetOf("a/a", "b").doesNotHaveDuplicates();
          found += rows(outcome).size();
        } else {
          assertThat(outcome.error().message()).as("%s", glob).contains("The glob");
        }
      }
    }
    assertThat(found).isGreaterThan(100);
  }
}
