package dev.toolhost.tools.search.walk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildTest {
  @Test
  void aFolderPastTheLimitIsRefusedRatherThanCut(@TempDir Path folder) throws IOException {
    Files.createFile(folder.resolve("b"));
    Files.createFile(folder.resolve("a"));
    assertThat(Child.list(folder, 2)).extracting(Child::name).containsExactly("a", "b");
    assertThatThrownBy(() -> Child.list(folder, 1)).isInstanceOf(Child.TooMany.class);
  }
}
