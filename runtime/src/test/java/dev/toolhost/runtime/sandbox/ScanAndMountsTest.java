package dev.toolhost.runtime.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.FolderStamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "the sandbox is for Linux")
class ScanAndMountsTest {
  @TempDir Path top;

  /** Every folder counts as settled. */
  private final RuleScan scan =
      new RuleScan((path, real) -> path.endsWith("key"), 3, new FolderStamps(Duration.ofDays(-1)));

  private List<Path> find() throws IOException {
    return scan.find(List.of(top), path -> true);
  }

  @Test
  void tooManyFoldersAreRefused() throws IOException {
    Path key = Files.createDirectories(top.resolve("a/b/key")).toRealPath();
    assertThat(find()).containsExactly(key);
    Files.createDirectory(top.resolve("c"));
    RuleScan fresh = new RuleScan((path, real) -> path.endsWith("key"), 3, new FolderStamps());
    assertThatThrownBy(() -> fresh.find(List.of(top), path -> true))
        .hasMessageContainingAll("over 3 folders", "lower down");
  }

  @Test
  void newFileIsFoundThoughItsFoldersTimeWasSetBack() throws IOException {
    FileTime modified = FileTime.fromMillis(0);
    Files.setLastModifiedTime(top, modified);
    Object changed = Files.getAttribute(top, "unix:ctime");
    assertThat(find()).isEmpty();
    Path key = Files.createFile(top.resolve("key")).toRealPath();
    do {
      Files.setLastModifiedTime(top, modified);
    } while (Files.getAttribute(top, "unix:ctime").equals(changed));
    assertThat(find()).containsExactly(key);
  }

  @Test
  void tooManyMountsAreRefused() throws IOException {
    Mounts mounts = new Mounts();
    for (int n = 3; n < 1400; n++) {
      mounts.hide(top.resolve("key" + n), List.of());
    }
    assertThat(mounts.arguments()).contains(top.resolve("key1399").toString());
    mounts.hide(top.resolve("last"), List.of());
    assertThatThrownBy(mounts::arguments).hasMessageContainingAll("over 1400", "their folders");
  }
}
