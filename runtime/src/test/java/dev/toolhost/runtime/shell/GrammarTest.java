package dev.toolhost.runtime.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrammarTest {
  @TempDir Path temp;

  @Test
  void aParseThatRunsOutOfTimeFailsWithoutEndingTheProcess() {
    Grammar grammar = new Grammar(List.of(temp), 1);
    assertThat(grammar.failure()).isNull();
    assertThat(grammar.outline("a; ".repeat(20_000))).isSameAs(Outline.FAILED);
  }

  @Test
  void unpacksIntoTheNextFolderIfTheFirstCannotBeMade() throws IOException {
    Path blocked = Files.createFile(temp.resolve("file")).resolve("cache");
    assertThat(new Grammar(List.of(blocked), 60_000_000).failure()).isNotNull();
    Grammar grammar = new Grammar(List.of(blocked, temp.resolve("other")), 60_000_000);
    assertThat(grammar.outline("雪🙂 && b").marks())
        .extracting(Outline.Mark::start)
        .containsExactly(0, 4, 7);
  }
}
