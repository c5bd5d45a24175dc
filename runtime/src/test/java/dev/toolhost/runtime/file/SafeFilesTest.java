package dev.toolhost.runtime.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.process.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "uses POSIX modes and links")
class SafeFilesTest {
  @TempDir Path folder;
  @TempDir Path home;
  private SafeFiles files;

  @BeforeEach
  void open() {
    files = new SafeFiles(home);
  }

  private void save(Path file, String text) throws IOException {
    files.save(file, text.getBytes(UTF_8));
  }

  private Path file(String name) throws IOException {
    return Files.writeString(folder.resolve(name), "the old text");
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private String[] names() {
    return folder.toFile().list();
  }

  @Test
  void newFileFollowsTheUmaskAndGetsItsFolders() throws IOException {
    Path made = folder.resolve("a/b/new.txt");
    save(made, "text");
    assertThat(made).hasContent("text");
    assertThat(mode(made)).isEqualTo(mode(file("plain")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rwxr-xr-x", "rw-------", "rw-rw-rw-"})
  void replacesByRenameAndKeepsTheMode(String mode) throws IOException {
    Path file =
        Files.setPosixFilePermissions(file("run.sh"), PosixFilePermissions.fromString(mode));
    try (InputStream openedBefore = Files.newInputStream(file)) {
      save(file, "new");
      assertThat(openedBefore).hasContent("the old text");
    }
    assertThat(file).hasContent("new");
    assertThat(mode(file)).isEqualTo(mode);
    assertThat(names()).containsExactly("run.sh");
  }

  @Test
  void keepsExtendedAttributes() throws IOException {
    Path file = file("a");
    assumeTrue(
        Files.getFileStore(file).supportsFileAttributeView(UserDefinedFileAttributeView.class),
        "no extended attributes here");
    Files.setAttribute(file, "user:tag", new byte[] {7});
    save(file, "new");
    assertThat((byte[]) Files.getAttribute(file, "user:tag")).containsExactly(7);
  }

  @Test
  void savingMovesTheModificationTime() throws IOException {
    Path file = file("a");
    assertThat(file.toFile().setLastModified(1_000_000)).isTrue();
    save(file, "");
    assertThat(file.toFile().lastModified()).isGreaterThan(1_000_000);
  }

  @Test
  void writesThroughSymbolicLinksEvenDanglingOnes() throws IOException {
    Path target = file("notes.md");
    Path alias = Files.createSymbolicLink(folder.resolve("alias.md"), target.getFileName());
    Path dangling = Files.createSymbolicLink(folder.resolve("dangling"), Path.of("later"));
    save(alias, "new");
    save(dangling, "made");
    assertThat(alias).isSymbolicLink();
    assertThat(target).hasContent("new");
    assertThat(folder.resolve("later")).hasContent("made");
  }

  @Test
  void everyHardLinkShowsTheNewText() throws IOException {
    Path one = file("x".repeat(250));
    Path two = Files.createLink(folder.resolve("two"), one);
    save(one, "new");
    assertThat(two).hasContent("new");
    assertThat(names()).hasSize(2);
  }

  @Test
  void leftoverRecoveryCopyIsNamedAndKept() throws IOException {
    Path one = file("one");
    Files.createLink(folder.resolve("two"), one);
    Path recovery = Files.writeString(folder.resolve("one.toolhost-recovery"), "older");
    assertThatThrownBy(() -> save(one, "new")).hasMessageContaining("one.toolhost-recovery");
    assertThat(recovery).hasContent("older");
    Files.writeString(one, "older");
    save(one, "new");
    assertThat(recovery).doesNotExist();
  }

  @Test
  void refusesWhatMustNotBeReplaced() throws IOException {
    Path readOnly =
        Files.setPosixFilePermissions(file("a"), PosixFilePermissions.fromString("r--r--r--"));
    assertThatThrownBy(() -> save(readOnly, "new")).hasMessageContaining("read-only");
    assertThatThrownBy(() -> save(folder, "new")).hasMessageContaining("folder");
    assertThatThrownBy(() -> save(readOnly.resolve("below"), "new"))
        .isInstanceOf(IOException.class);
    assertThat(readOnly).hasContent("the old text");
    assertThat(names()).containsExactly("a");
  }

  @Test
  void refusesAPipe() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    assertThatThrownBy(() -> save(pipe, "new")).hasMessageContaining("device, pipe or socket");
  }

  @Test
  void savesInAFolderThatTakesNoNewFiles() throws IOException {
    Path file = file("a");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-x------"));
    save(file, "new");
    assertThat(file).hasContent("new");
  }

  @Test
  void privateFilesAndTheirNewFoldersAreClosedToOthers() throws IOException {
    Path secret = folder.resolve("tokens/a.json");
    Path existing = file("open");
    files.savePrivate(secret, new byte[] {1});
    files.savePrivate(existing, new byte[] {1});
    assertThat(List.of(mode(secret), mode(existing), mode(secret.getParent())))
        .containsExactly("rw-------", "rw-------", "rwx------");
  }

  @Test
  void privateFolderClosesAnOpenOne() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(mode(PrivateFolder.create(folder))).isEqualTo("rwx------");
  }

  @Test
  void privateFolderRefusesAnotherUsersLink() throws IOException {
    assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "only root can give a link away");
    Path link = Files.createSymbolicLink(folder.resolve("planted"), home);
    Files.setAttribute(link, "unix:uid", 4321, LinkOption.NOFOLLOW_LINKS);
    assertThatThrownBy(() -> PrivateFolder.create(link)).hasMessageContaining("another user");
  }

  @Test
  void lockIsReentrantAndNeedsNoWritableHome() throws Exception {
    SafeFiles homeless = new SafeFiles(file("in-the-way").resolve("home"));
    Path target = folder.resolve("a");
    assertThat(homeless.<String>locked(target, () -> homeless.locked(target, () -> "ran")))
        .isEqualTo("ran");
    assertThat(files.<String>locked(target, () -> files.locked(target, () -> "ran")))
        .isEqualTo("ran");
  }

  @Test
  void lockLosesNoUpdateBetweenThreadsAndProcesses() throws Exception {
    Path counter = Files.writeString(folder.resolve("counter"), "0");
    Process other = ChildJvm.start(Counter.class, "", home.toString(), counter.toString());
    assertThat(other.inputReader().readLine()).isEqualTo("ready");
    CompletableFuture<Void> thread = CompletableFuture.runAsync(() -> Counter.count(home, counter));
    Counter.count(home, counter);
    thread.get();
    assertThat(other.waitFor()).isZero();
    assertThat(counter).hasContent("150");
  }

  @Test
  void writeThatRunsOutOfRoomLeavesTheOldContentAndNothingElse() throws Exception {
    Path plain = file("plain");
    Path linked = file("linked");
    Files.createLink(folder.resolve("link"), linked);
    Process limited =
        ChildJvm.start(
            Oversized.class,
            "ulimit -f 64;",
            home.toString(),
            plain.toString(),
            linked.toString(),
            folder.resolve("new").toString());
    assertThat(limited.inputReader().lines()).containsExactly("failed", "failed", "failed");
    assertThat(plain).hasContent("the old text");
    assertThat(linked).hasContent("the old text");
    assertThat(names()).containsExactlyInAnyOrder("plain", "linked", "link");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "linked", "new"})
  void theNextSaveRemovesWhatAKilledOneLeft(String name) throws Exception {
    file("plain");
    Files.createLink(folder.resolve("link"), file("linked"));
    Path file = folder.toRealPath().resolve(name);
    String leftover;
    try (PathLock lock = PathLock.acquire(home.toRealPath().resolve("files.lock"), file)) {
      leftover = ".toolhost-" + Long.toHexString(lock.token()) + ".tmp";
    }
    file(leftover);

    save(file, "not under the lock, so another process may be writing that file");
    assertThat(names()).contains(leftover);
    files.locked(
        file,
        () -> {
          save(file, "new");
          return file;
        });
    assertThat(file).hasContent("new");
    assertThat(names()).noneMatch(entry -> entry.contains("toolhost"));
  }

  @Test
  void anotherLockFileOfTheSameNameGivesAnotherTemporaryName() throws Exception {
    Path lockFile = home.toRealPath().resolve("files.lock");
    try (PathLock lock = PathLock.acquire(lockFile, folder)) {
      long token = lock.token();
      assertThat(lockFile.toFile().setLastModified(1_000_000)).isTrue();
      assertThat(lock.token()).isNotEqualTo(token);
    }
  }

  static final class Counter {
    public static void main(String[] arguments) {
      System.out.println("ready");
      count(Path.of(arguments[0]), Path.of(arguments[1]));
    }

    static void count(Path home, Path counter) {
      SafeFiles files = new SafeFiles(home);
      try {
        for (int i = 0; i < 50; i++) {
          files.locked(
              counter,
              () -> {
                files.save(
                    counter,
                    Integer.toString(Integer.parseInt(Files.readString(counter)) + 1)
                        .getBytes(UTF_8));
                return counter;
              });
        }
      } catch (IOException | ToolException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static final class Oversized {
    public static void main(String[] arguments) {
      for (int i = 1; i < arguments.length; i++) {
        try {
          new SafeFiles(Path.of(arguments[0])).save(Path.of(arguments[i]), new byte[1 << 20]);
        } catch (IOException e) {
          System.out.println("failed");
        }
      }
    }
  }
}
