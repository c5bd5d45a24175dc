package dev.toolhost.runtime.permission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.Permission;
import dev.toolhost.runtime.shell.ScriptReader;
import dev.toolhost.runtime.shell.ShellQuote;
import dev.toolhost.runtime.shell.Word;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs generated scripts in bash, which can find no program but cat, and compares. */
class RealBashTest {
  private static final Path BASH = Path.of("/bin/bash");
  private static final Path CAT = Path.of("/bin/cat");
  private static final List<String> COMMANDS =
      List.of(
          "mark",
          "m'a'rk a",
          "cat key",
          "cat sub/key",
          "cat k*",
          "cat {a,key}",
          "cat <key",
          "cd sub",
          "cd nowhere",
          "true",
          "false",
          ">log",
          "((1))",
          "x=1",
          "echo mark");

  /** A script goes in place of each @, and a quoted one in place of each %. */
  private static final List<String> FORMS =
      List.of(
          "@; @",
          "@\n@",
          "@ && @",
          "@ && @\n@",
          "@ || @",
          "@ | @",
          "@ & @",
          "! @",
          "( @ )",
          "{ @; }",
          "echo $( @ )",
          "echo \"$( @ )\"",
          "echo `@`",
          "echo ${y:-$( @ )}",
          "cat <( @ )",
          "eval %",
          "echo %",
          "trap % EXIT; @",
          "if @; then @; else @; fi",
          "for i in 1 2; do @; done",
          "case a in a) @;; esac",
          "f() { cat key; }; @; f",
          "cat <<E\n$( @ )\nE\n@",
          "cat <<'E'\n@\nE\n@",
          "@ # @",
          "command @",
          "time @");

  private static final String SLIPS = " \n;'\"\\#(){}$`&|";

  private Project project;

  @BeforeEach
  void createProject(@TempDir Path temp) throws Exception {
    assumeTrue(Files.isExecutable(BASH) && Files.isExecutable(CAT), "needs bash and cat");
    project = new Project(temp);
  }

  @Test
  void noScriptIsAllowedThatRunsADeniedCommandOrReadsADeniedFile() throws Exception {
    Files.writeString(project.file("sub/key"), "FORBIDDEN\n");
    Policy policy =
        project.deny("Bash(mark *)", "Read(./sub/key)").mode("bypassPermissions").policy();
    Random random = new Random(3);
    List<String> allowed = new ArrayList<>();
    for (int i = 0; i < 700; i++) {
      StringBuilder script = new StringBuilder(script(random, 3));
      if (random.nextBoolean()) {
        script.insert(
            random.nextInt(script.length()), SLIPS.charAt(random.nextInt(SLIPS.length())));
      }
      if (policy.decide(project.bash(script.toString()), project.grants).permission()
          == Permission.ALLOW) {
        allowed.add(script.toString());
      }
    }
    assertThat(allowed).hasSizeGreaterThan(100);

    assertThat(outputs(List.of("x=$(mark)", "cat sub/key")))
        .allMatch(text -> text.contains("FORBIDDEN"));
    List<String> outputs = outputs(allowed);
    assertThat(
            IntStream.range(0, allowed.size())
                .filter(i -> outputs.get(i).contains("FORBIDDEN"))
                .mapToObj(allowed::get))
        .isEmpty();
  }

  @Test
  void aWordThatIsTakenAsKnownIsWhatBashMakesOfIt() throws Exception {
    List<String> pieces =
        List.of(
            "{",
            "{",
            "}",
            "}",
            ",",
            ",",
            "a",
            "1",
            "..",
            "{a,b}",
            "''",
            "\"a,\"",
            "\\,",
            "$'\\x41'",
            "\\\n");
    Random random = new Random(4);
    List<String> scripts = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      StringBuilder script = new StringBuilder("printf '<%s>' . ");
      for (int length = 1 + random.nextInt(7); length > 0; length--) {
        script.append(pieces.get(random.nextInt(pieces.size())));
      }
      List<Word> words = ScriptReader.words(script.toString());
      if (words.stream().allMatch(Word::isLiteral)) {
        scripts.add(script.toString());
        expected.add(
            script
                + "<"
                + String.join("><", words.stream().skip(2).map(Word::text).toList())
                + ">");
      }
    }
    assertThat(scripts).hasSizeGreaterThan(100);

    List<String> outputs = outputs(scripts);
    List<String> wrong = new ArrayList<>();
    for (int i = 0; i < scripts.size(); i++) {
      if (!expected.get(i).equals(scripts.get(i) + outputs.get(i))) {
        wrong.add(expected.get(i) + " but " + outputs.get(i));
      }
    }
    assertThat(wrong).isEmpty();
  }

  private static String script(Random random, int depth) {
    if (depth == 0 || random.nextInt(3) == 0) {
      return COMMANDS.get(random.nextInt(COMMANDS.size()));
    }
    StringBuilder script = new StringBuilder();
    for (char c : FORMS.get(random.nextInt(FORMS.size())).toCharArray()) {
      switch (c) {
        case '@' -> script.append(script(random, depth - 1));
        case '%' -> script.append(ShellQuote.of(script(random, depth - 1)));
        default -> script.append(c);
      }
    }
    return script.toString();
  }

  /** A substitution waits for background jobs too. */
  private List<String> outputs(List<String> scripts) throws Exception {
    Path input =
        Files.writeString(project.base.resolve("scripts"), String.join("\0", scripts) + "\0");
    ProcessBuilder builder =
        new ProcessBuilder(
                BASH.toString(),
                "-c",
                """
            hash -p /bin/cat cat
                mark() { echo FORBIDDEN >&3; }
            while IFS= read -r -d '' s; do printf '%s\\0' "$(exec 3>&1 2>&1 </dev/null; eval "$s")"; done
            """)
            .directory(project.root.toFile())
            .redirectInput(input.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().put("PATH", project.base.resolve("bin").toString());
    builder.environment().put("HOME", project.userHome.toString());
    String output = new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    List<String> outputs = new ArrayList<>(List.of(output.split("\0", -1)));
    assertThat(outputs.remove(outputs.size() - 1)).isEmpty();
    assertThat(outputs).hasSameSizeAs(scripts);
    return outputs;
  }
}
