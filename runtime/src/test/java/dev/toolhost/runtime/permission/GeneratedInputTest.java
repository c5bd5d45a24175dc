package dev.toolhost.runtime.permission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedInputTest {
  private static final List<String> RULES =
      List.of(
          "Bash",
          "Read",
          "Edit",
          "Write",
          "*",
          "Bash(ls *)",
          "Bash(make:*)",
          "Bash(rm *)",
          "Bash(git * main)",
          "Bash(cat a)",
          "Read(a)",
          "Read(sub/**)",
          "Edit(*.txt)",
          "Edit(//**)",
          "Write(sub/a)",
          "mcp__s",
          "mcp__s__t(k:v*)",
          "WebFetch(domain:*.test)");
  private static final List<String> SHELL =
      List.of(
          "ls",
          "make",
          "rm",
          "cat",
          "cd",
          "git",
          "env",
          "bash -c",
          "eval",
          "xargs",
          "find",
          "-exec",
          " ",
          " ",
          " ",
          " ",
          "a",
          "sub",
          "..",
          "*",
          "$X",
          "$(",
          ")",
          "(",
          "`",
          "'",
          "\"",
          "\\",
          "\n",
          ";",
          "&&",
          "|",
          ">",
          "<",
          "<<E",
          "E",
          "${",
          "}",
          "{",
          "$((",
          "[[ ",
          "]]",
          "#",
          "=",
          "~",
          "雪",
          "$'",
          "for i in",
          "do",
          "done",
          "-");

  @TempDir Path temp;

  @Test
  void addingADenyRuleNeverMakesAVerdictMorePermissive() throws Exception {
    Random random = new Random(1);
    Set<Permission> seen = new HashSet<>();
    for (int round = 0; round < 60; round++) {
      Project project =
          new Project(temp)
              .allow(pick(random, RULES), pick(random, RULES))
              .deny(pick(random, RULES));
      project.mode(pick(random, List.of("default", "acceptEdits", "plan", "bypassPermissions")));
      Policy before = project.policy();
      String added = pick(random, RULES);
      Policy after = project.deny(added).policy();
      for (int i = 0; i < 80; i++) {
        String path = pick(random, List.of("a", "sub/a", "b.txt", "../c", ".git/d"));
        Subject call =
            pick(
                random,
                List.of(
                    project.read(path),
                    project.write(path),
                    project.bash("cat " + path),
                    project.bash(text(random, SHELL)),
                    project.bash(text(random, SHELL)),
                    Project.fetch("https://a.test"),
                    Project.mcp("s", "t", Json.object().put("k", "v"))));
        Permission earlier = before.decide(call, project.grants).permission();
        seen.add(earlier);
        assertThat(after.decide(call, project.grants).permission())
            .as("%s on %s", added, call)
            .isGreaterThanOrEqualTo(earlier);
      }
    }
    assertThat(seen).containsExactlyInAnyOrder(Permission.values());
  }

  @Test
  void anyRuleTextLoadsOrIsRefusedClearly() throws Exception {
    Random random = new Random(2);
    List<String> pieces = new ArrayList<>(SHELL);
    pieces.addAll(
        List.of("/", "//", "**", "!", "[", "]", ",", ":", ":*", "domain:", ".", "\0", "?"));
    int loaded = 0;
    for (int i = 0; i < 1500; i++) {
      String rule =
          pick(random, List.of("Bash(", "Read(", "Edit(", "WebFetch(domain:", "mcp__s__t(", ""))
              + text(random, pieces)
              + ")";
      Project project = new Project(temp).allow(rule).deny(rule);
      try {
        Policy policy = project.policy();
        for (Subject call :
            List.of(
                project.bash("ls $X a*"),
                project.write("sub/a"),
                Project.fetch("https://a.test"))) {
          assertThat(policy.decide(call, project.grants).reason()).isNotBlank();
        }
        loaded++;
      } catch (ToolException e) {
        assertThat(e).as(rule).hasMessageStartingWith("Cannot read the rule");
      }
    }
    assertThat(loaded).isBetween(100, 1400);
  }

  private static String text(Random random, List<String> pieces) {
    StringBuilder text = new StringBuilder();
    for (int length = 1 + random.nextInt(9); length > 0; length--) {
      text.append(pick(random, pieces));
    }
    return text.toString();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
