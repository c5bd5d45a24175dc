package dev.toolhost.tools.search.walk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.FolderStamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListingsTest {
  private final FolderStamps quick = new FolderStamps(Duration.ofMillis(30));

  private final Listings listings = new Listings(quick, 1_000);
  private Path folder;

  @BeforeEach
  void makeFolder(@TempDir Path temp) throws IOException {
    assumeTrue(
        Files.getFileStore(temp).type().matches("ext4|xfs|btrfs|zfs|tmpfs|overlay"),
        "nothing is kept on this file system");
    folder = Files.createDirectories(temp.resolve("above/folder"));
    Files.writeString(folder.resolve("a"), "text");
  }

  /** A kept listing is the one without sizes, since a file grows without its folder changing. */
  private static boolean isKept(Listings by, Path folder) throws IOException {
    return by.list(folder, 10).get(0).size() == -1;
  }

  private void awaitKept(Path settled) throws Exception {
    while (!isKept(listings, settled)) {
      Thread.sleep(5);
    }
  }

  @Test
  void seesAChangeEvenWhereTheFoldersTimeIsSetBack() throws Exception {
    awaitKept(folder);
    FileTime before = Files.getLastModifiedTime(folder);
    Files.delete(folder.resolve("a"));
    Files.createDirectory(folder.resolve("a"));
    Files.setLastModifiedTime(folder, before);
    assertThat(listings.list(folder, 10))
        .extracting(Child::kind)
        .containsExactly(Entry.Kind.FOLDER);
  }

  @Test
  void seesAnotherFolderAtTheSamePath() throws Exception {
    Path above = folder.getParent();
    Path other = Files.createDirectories(above.resolveSibling("other/folder"));
    Files.createFile(other.resolve("b"));
    awaitKept(other);
    awaitKept(folder);
    Files.move(above, above.resolveSibling("old"));
    Files.move(other.getParent(), above);
    assertThat(listings.list(folder, 10)).extracting(Child::name).containsExactly("b");
  }

  @Test
  void keepsNothingThatIsFreshOrPastItsRoomOrOnAnotherKindOfFileSystem() throws Exception {
    awaitKept(folder);
    for (Listings sparing :
        List.of(
            new Listings(new FolderStamps(Duration.ofDays(1)), 1_000), new Listings(quick, 1))) {
      sparing.list(folder, 10);
      assertThat(isKept(sparing, folder)).isFalse();
    }
    Path virtual = Path.of("/proc/sys");
    Listings eager = new Listings(new FolderStamps(Duration.ofDays(-1)), 1_000);
    eager.list(virtual, 100);
    assertThat(eager.list(virtual, 100)).isNotEmpty().allMatch(child -> child.size() >= 0);
  }
}
