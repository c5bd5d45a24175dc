package dev.toolhost.tools.search;

import static dev.toolhost.tools.search.Project.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The walk lists what git lists, in a repository with nothing staged. */
class GitAgreementTest {
  private static final List<String> NAMES =
      List.of(
          "a", "b", "ab", "a.c", "b.o", ".h", "A", "a b", "a ", "#a", "!b", "[a]", "x1", "é.c",
          "a*");
  private static final List<String> SEGMENTS =
      List.of(
          "a",
          "b",
          "ab",
          "*",
          "**",
          "**",
          "*.c",
          "*.o",
          "a*",
          "*b",
          "?",
          "a?",
          "[ab]",
          "[!a]",
          "[^b]*",
          "[a-c].[co]",
          ".*",
          "a b",
          "a\\ ",
          "\\#a",
          "#a",
          "\\!b",
          "\\[a]",
          "x[[:digit:]]",
          "é*",
          "a\\*",
          "[a",
          "a\\",
          "*a*",
          "[]a]",
          "[^/]*",
          "{a,b}");

  private Project project;

  @BeforeEach
  void createRepository(@TempDir Path scratch) throws Exception {
    project = new Project(scratch);
    git("init", "-q");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void agreesOnRandomTreesAndRules(long seed) throws Exception {
    Random random = new Random(seed);
    for (int tree = 0; tree < 40; tree++) {
      grow("t" + tree + "/", 0, random);
    }
    project.write(".git/info/exclude", "x1\n!b.o\n");
    project.write("../home/.config/git/ignore", "*.o\n.h\n");
    List<String> expected = git("ls-files", "-z", "--others", "--exclude-standard");
    assertThat(expected).hasSizeGreaterThan(100);
    assertThat(new TreeSet<>(rows(project.glob("**", "head_limit", 0))))
        .containsExactlyElementsOf(new TreeSet<>(expected));
  }

  @Test
  void readsTheConfiguredExcludesFile() throws Exception {
    project.write("../home/.gitconfig", "[core]\n\texcludesfile = ~/mine ; a comment\n");
    project.write("../home/mine", "*.swp\n");
    project.write("a.swp", "");
    project.write("a.c", "");
    assertThat(rows(project.glob("**")))
        .containsExactly("a.c")
        .isEqualTo(git("ls-files", "-z", "--others", "--exclude-standard"));
  }

  private void grow(String folder, int depth, Random random) throws IOException {
    if (depth == 0 || random.nextInt(3) == 0) {
      StringBuilder rules = new StringBuilder();
      for (int i = random.nextInt(6); i >= 0; i--) {
        rules.append(rule(random)).append(random.nextInt(8) == 0 ? "\r\n" : "\n");
      }
      project.write(folder + ".gitignore", rules.toString());
    }
    for (String name : NAMES) {
      int choice = random.nextInt(name.length() == 1 ? 8 : 30);
      if (choice < 2 && depth < 3) {
        grow(folder + name + "/", depth + 1, random);
      } else if (choice < 6) {
        project.write(folder + name, "");
      }
    }
  }

  private static String rule(Random random) {
    List<String> segments = new ArrayList<>();
    do {
      segments.add(SEGMENTS.get(random.nextInt(SEGMENTS.size())));
    } while (random.nextInt(5) < 2);
    String path = String.join("/", segments).replace("\\/", "/");
    return sometimes("!", random)
        + sometimes("/", random)
        + path
        + sometimes("/", random)
        + sometimes(" ", random);
  }

  private static String sometimes(String text, Random random) {
    return random.nextInt(4) == 0 ? text : "";
  }

  private List<String> git(String... arguments) throws Exception {
    ProcessBuilder builder = new ProcessBuilder("git").directory(project.root.toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder
        .environment()
        .putAll(Map.of("HOME", project.home.toString(), "GIT_CONFIG_NOSYSTEM", "1"));
    Process git;
    try {
      git = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    } catch (IOException absent) {
      return abort("git is not installed");
    }
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).isZero();
    return List.of(output.split("\0"));
  }
}
