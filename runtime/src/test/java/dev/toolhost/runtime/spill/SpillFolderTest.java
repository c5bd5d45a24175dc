package dev.toolhost.runtime.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Output;
import dev.toolhost.api.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillFolderTest {
  private static final int LIMIT = 1000;

  @TempDir Path temp;

  private SpillFolder folder(String project) {
    return new SpillFolder(Path.of(project), Map.of("TMPDIR", temp.toString()));
  }

  private ToolResult limit(ToolResult result) {
    return folder("p").limit(result, LIMIT);
  }

  @Test
  void resultAtTheLimitIsUntouchedAndMakesNoFolder() {
    ToolResult result =
        ToolResult.ofContent(
            List.of(Content.text("雪".repeat(LIMIT)), Content.image(new byte[9000], "image/png")));
    assertThat(limit(result)).isSameAs(result);
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void largeErrorKeepsItsImageItsFlagAndBothEnds() {
    Content image = Content.image(new byte[9000], "image/png");
    String text = "FIRST" + "x".repeat(200_000) + "LAST";
    ToolResult limited = limit(ToolResult.ofContent(List.of(Content.text(text), image)).asError());
    assertThat(limited.isError()).isTrue();
    assertThat(limited.content()).contains(image);
    assertThat(limited.text())
        .contains("FIRST", "200009", limited.spill().path().toString())
        .endsWith("LAST")
        .hasSizeLessThanOrEqualTo(LIMIT);
    assertThat(limited.spill().path()).hasContent(text);
    assertThat(limit(limited)).isSameAs(limited);
  }

  @Test
  void structuredOutputIsSavedOnceAndNeverLost() {
    ObjectNode big = Json.object().put("value", "v".repeat(5000));
    ToolResult repeated = limit(ToolResult.ofText(big.toPrettyString()).withStructured(big));
    assertThat(repeated.structured()).isNull();
    assertThat(repeated.spill().path()).hasContent(big.toPrettyString());
    assertThat(limit(ToolResult.ofText("summary").withStructured(big)).spill().path())
        .hasContent("summary\n" + Json.text(big));
    ObjectNode small = Json.object().put("count", 1);
    assertThat(limit(ToolResult.ofText("t".repeat(5000)).withStructured(small)).structured())
        .isEqualTo(small);
  }

  @Test
  void anyTextInAnyPiecesIsKeptWholeAndPreviewedWithoutSplittingACharacter() throws IOException {
    Random random = new Random(11);
    List<List<String>> alphabets =
        List.of(List.of("a", "\n", "ü", "雪", "🙂"), List.of("🙂"), List.of("雪"), List.of("a", "b"));
    for (int round = 0; round < 200; round++) {
      List<String> alphabet = alphabets.get(round % alphabets.size());
      String text =
          random
              .ints(random.nextInt(4 * LIMIT), 0, alphabet.size())
              .mapToObj(alphabet::get)
              .collect(Collectors.joining());
      int limit = LIMIT + random.nextInt(20);
      Output output = folder("p").open(limit);
      byte[] bytes = text.getBytes(UTF_8);
      int at = 0;
      while (at < bytes.length) {
        int piece =
            Math.min(bytes.length - at, 1 + random.nextInt(random.nextBoolean() ? 7 : 2500));
        output.append(bytes, at, piece);
        at += piece;
      }
      ToolResult result = output.finish();
      assertThat(output.finish()).isSameAs(result);
      if (text.length() <= limit) {
        assertThat(result).isEqualTo(ToolResult.ofText(text));
        continue;
      }
      assertThat(Files.readString(result.spill().path())).isEqualTo(text);
      assertThat(result.spill().chars()).isEqualTo(text.length());
      assertThat(result.text()).hasSizeLessThanOrEqualTo(limit).doesNotContain("\uFFFD");
      assertThat(UTF_8.newEncoder().canEncode(result.text())).isTrue();
      String[] ends =
          result
              .text()
              .split("\n\n", 2)[1]
              .split("\n\\[\\.\\.\\. \\d+ characters left out \\.\\.\\.]\n");
      assertThat(text).startsWith(ends[0]).endsWith(ends[1]);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {LIMIT + 1, 100 * LIMIT})
  void bytesThatAreNotTextAreLimitedTooAndSavedRaw(int size) {
    byte[] bytes = new byte[size];
    Arrays.fill(bytes, (byte) 0x80);
    Output output = folder("p").open(LIMIT);
    output.append(bytes, 0, size);
    assertThat(output.finish().text()).hasSizeLessThanOrEqualTo(LIMIT);
    assertThat(output.finish().spill().path()).hasBinaryContent(bytes);
  }

  @Test
  void cutAtTheCapIsStatedAndTheTrueEndShown() {
    Output output =
        new SpillFolder(
                Path.of("p"), Map.of("TMPDIR", temp.toString(), SpillFolder.CAP_VARIABLE, "5000"))
            .open(LIMIT);
    output.append("x".repeat(90_000) + "END");
    assertThat(output.finish().text()).contains("cut after 5000 of 90003 bytes").endsWith("END");
    assertThat(output.finish().spill().path()).hasSize(5000);
  }

  @Test
  void onlyOutputPastTheCapCountsAsCutHoweverLongItIs() {
    SpillFolder capped =
        new SpillFolder(
            Path.of("p"), Map.of("TMPDIR", temp.toString(), SpillFolder.CAP_VARIABLE, "5000"));
    assertThat(capped.limit(ToolResult.ofText("x".repeat(5000)), LIMIT).text())
        .contains("all of it");
    assertThat(capped.limit(ToolResult.ofText("x".repeat(5001)), LIMIT).text())
        .contains("cut after 5000 of 5001 bytes");

    SpillFile file = new SpillFile(capped, 5000);
    byte[] block = new byte[1 << 20];
    for (int i = 0; i < 5 << 10; i++) {
      file.write(block, 0, block.length);
    }
    file.close();
    assertThat(file.notice(0)).contains("cut after 5000 of 5368709120 bytes");
    assertThat(file.path()).hasSize(5000);
  }

  @Test
  void theCapIsOneGibibyteUnlessANumberIsGiven() {
    assertThat(SpillFolder.parseCap(null)).isEqualTo(1_073_741_824);
    assertThat(SpillFolder.parseCap("")).isEqualTo(1_073_741_824);
    assertThat(SpillFolder.parseCap("5000000000")).isEqualTo(5_000_000_000L);
  }

  @Test
  void failureToSaveGivesAPreviewAndTheReason() throws IOException {
    Files.createFile(folder("p").path());
    ToolResult limited = limit(ToolResult.ofText("x".repeat(5000) + "END"));
    assertThat(limited.spill()).isNull();
    assertThat(limited.text()).contains("Saving it failed", "in the way").endsWith("END");
  }

  @Test
  void unlimitedOutputStaysInMemory() {
    Output output = folder("p").open(Integer.MAX_VALUE);
    output.append("x".repeat(2_000_000));
    assertThat(output.hasSpilled()).isFalse();
    assertThat(output.finish().text()).hasSize(2_000_000);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "uses POSIX modes")
  void filesArePrivateAndSweptAfterSevenDays() throws IOException {
    Path old = folder("other").saveBinary(new byte[1], "../png");
    Path recent = folder("p").saveBinary(new byte[1], "png");
    assertThat(old).hasParent(folder("other").path()).hasExtension("bin");
    assertThat(Files.getPosixFilePermissions(recent))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(recent.getParent()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    Files.setLastModifiedTime(recent, FileTime.from(Instant.now().minus(Duration.ofDays(6))));
    limit(ToolResult.ofText("x".repeat(5000)));
    assertThat(old).doesNotExist();
    assertThat(recent).exists();
  }
}
