package dev.toolhost.tools.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.UnifiedDiffUtils;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnifiedDiffTest {
  private static String diff(String before, String after) {
    return UnifiedDiff.of("a", "b", before.getBytes(UTF_8), after.getBytes(UTF_8), 1_000_000);
  }

  @Test
  void showsThreeLinesOfContextAndAMissingLastNewline() {
    assertThat(diff("1\n2\n3\n4\n5\n6\n7\n8\n9\n", "1\n2\n3\n4\nü\n6\n7\n8\n9\n"))
        .isEqualTo("--- a\n+++ b\n@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+ü\n 6\n 7\n 8");
    assertThat(diff("x\n", "x")).endsWith("-x\n+x\n\\ No newline at end of file");
    assertThat(diff("", "x\n")).endsWith("@@ -0,0 +1,1 @@\n+x");
    assertThat(diff("x", "x")).isEmpty();
  }

  @Test
  void everyDiffTurnsTheOldTextIntoTheNew() throws Exception {
    Random random = new Random(7);
    for (int round = 0; round < 2000; round++) {
      List<String> before = new ArrayList<>();
      List<String> after = new ArrayList<>();
      for (int i = random.nextInt(40); i >= 0; i--) {
        String line = "n" + random.nextInt(1 + round % 30);
        int roll = random.nextInt(12);
        if (roll != 0) {
          before.add(line);
        }
        if (roll != 1) {
          after.add(line);
        }
      }
      String diff = diff(joined(before), joined(after));
      assertThat(patched(before, diff)).as(diff).isEqualTo(after);
    }
  }

  @Test
  void aShuffledFileStillGivesARightDiff() throws Exception {
    List<String> before = IntStream.range(0, 20_000).mapToObj(i -> "n" + i).toList();
    List<String> after = new ArrayList<>(before);
    Collections.shuffle(after, new Random(1));
    assertThat(patched(before, diff(joined(before), joined(after)))).isEqualTo(after);
  }

  @Test
  void statesWhatItLeavesOut() {
    String pad = "x".repeat(100_000);
    assertThat(diff(pad + "old" + pad, pad + "new" + pad))
        .contains("xoldx", "xnewx", "bytes not shown")
        .hasSizeLessThan(5000);
    assertThat(UnifiedDiff.of("a", "b", new byte[0], "x\n".repeat(500).getBytes(UTF_8), 100))
        .endsWith("more lines of the diff are not shown.]");
    assertThat(diff("a\n".repeat(200_000), "b\n".repeat(200_000))).contains("too much to show");
    assertThat(diff("", "x".repeat((8 << 20) + 1))).contains("too much to show");
  }

  private static List<String> patched(List<String> before, String diff) throws Exception {
    return UnifiedDiffUtils.parseUnifiedDiff(diff.lines().toList()).applyTo(before);
  }

  private static String joined(List<String> lines) {
    return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
  }
}
