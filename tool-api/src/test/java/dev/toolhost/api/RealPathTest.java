package dev.toolhost.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealPathTest {
  @TempDir Path temp;

  @Test
  void followsADanglingLinkToTheFileItWouldCreate() throws IOException {
    Path root = temp.toRealPath();
    Files.createSymbolicLink(root.resolve("alias"), Path.of("missing/new.txt"));
    assertThat(RealPath.of(root.resolve("alias"))).isEqualTo(root.resolve("missing/new.txt"));
  }

  @Test
  void climbsFromALinksTarget() throws IOException {
    Path root = temp.toRealPath();
    Files.createSymbolicLink(root.resolve("link"), Files.createDirectories(root.resolve("a/b")));
    assertThat(RealPath.of(root.resolve("link/../new.txt"))).isEqualTo(root.resolve("a/new.txt"));
  }

  @Test
  void endsOnALoop() throws IOException {
    Path loop = Files.createSymbolicLink(temp.toRealPath().resolve("loop"), Path.of("loop"));
    assertThat(RealPath.of(loop)).isEqualTo(loop);
  }
}
