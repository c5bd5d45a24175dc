package dev.toolhost.app.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.app.Scratch;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogCommandTest {
  @Test
  void saysSoOnStandardErrorWhenNothingMatches(@TempDir Path temp) throws Exception {
    Scratch scratch = new Scratch(temp);
    scratch.run("run", "--tool", "Glob", "pattern=*");

    Scratch.Ran none = scratch.run("log", "--tool", "Bash", "--output", "json");
    assertThat(none.exitCode()).isZero();
    assertThat(none.out()).isEmpty();
    assertThat(none.err()).contains("No logged call matches");
    Scratch.Ran one = scratch.run("log", "--since", "1h");
    assertThat(one.out()).hasLineCount(1).contains("Glob {\"pattern\":\"*\"}");
    assertThat(one.err()).isEmpty();
  }

  @Test
  void aBadTimeIsToldEveryForm(@TempDir Path temp) throws Exception {
    Scratch.Ran ran = new Scratch(temp).run("log", "--since", "yesterday");

    assertThat(ran.exitCode()).isEqualTo(2);
    assertThat(ran.err()).contains("--since takes an age such as 2h, a date");
  }

  @Test
  void aToolsNameCannotAddALine(@TempDir Path temp) throws Exception {
    Scratch scratch = new Scratch(temp);
    scratch.run("run", "--tool", "one\ntwo\rthree");

    assertThat(scratch.run("log").out()).hasLineCount(1).contains("unknown_tool", "three");
  }
}
