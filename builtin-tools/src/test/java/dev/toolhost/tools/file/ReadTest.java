package dev.toolhost.tools.file;

import static dev.toolhost.api.ErrorKind.FAILED;
import static dev.toolhost.tools.Workbench.failure;
import static dev.toolhost.tools.Workbench.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Content;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.tools.OnWorkbench;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadTest extends OnWorkbench {
  private static final Pattern NEXT =
      Pattern.compile("\n\\[[^\n]*Continue with offset=(\\d+)(?: column=(\\d+))?\\.]$");

  private String read(String name) {
    return text(bench.call("Read", "file_path", name));
  }

  @Test
  void numbersLinesKeepsTabsAndHidesEndings() throws Exception {
    bench.put("a", "all:\r\n\tcc m.c\n\nend\n");
    assertThat(read("a")).isEqualTo("1\tall:\n2\t\tcc m.c\n3\t\n4\tend");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void decodesByTheByteOrderMark(String charset) throws Exception {
    Files.writeString(bench.path("a"), "\uFEFF雪ü\r\n🙂", Charset.forName(charset));
    assertThat(read("a")).isEqualTo("1\t雪ü\n2\t🙂");
  }

  @Test
  void saysWhereAPageStandsInTheFile() throws Exception {
    bench.put("a", "a\nb\nc\nd\n");
    bench.put("empty", "");
    assertThat(text(bench.call("Read", "file_path", "a", "offset", 2, "limit", 2)))
        .isEqualTo("2\tb\n3\tc\n[Showing lines 2-3 of 4. Continue with offset=4.]");
    assertThat(text(bench.call("Read", "file_path", "a", "offset", 0, "limit", 4)))
        .startsWith("1\ta")
        .endsWith("4\td");
    assertThat(text(bench.call("Read", "file_path", "a", "offset", 5)))
        .contains("past the end", "4");
    assertThat(read("empty")).contains("empty");
  }

  @Test
  void followingTheContinuationsGivesEveryCharacterOnce() throws Exception {
    List<String> lines =
        new ArrayList<>(
            List.of("{\"k\":\"" + "a🙂".repeat(100_000) + "\"}", "short", "b".repeat(70_000)));
    IntStream.range(0, 5000).forEach(i -> lines.add("row".repeat(i % 30)));
    Files.writeString(bench.path("a"), String.join("\r\n", lines));

    Map<Integer, String> seen = new TreeMap<>();
    long offset = 1;
    long column = 1;
    for (int pages = 0; offset > 0; pages++) {
      assertThat(pages).isLessThan(30);
      Outcome outcome = bench.call("Read", "file_path", "a", "offset", offset, "column", column);
      assertThat(text(outcome))
          .hasSizeLessThanOrEqualTo(50_000)
          .isEqualTo(new String(outcome.text().getBytes(UTF_8), UTF_8));
      assertThat(outcome.result().spill()).isNull();
      Matcher next = NEXT.matcher(outcome.text());
      boolean more = next.find();
      for (String line :
          (more ? outcome.text().substring(0, next.start()) : outcome.text()).split("\n")) {
        String[] parts = line.split("\t", 2);
        seen.merge(Integer.valueOf(parts[0]), parts[1], String::concat);
      }
      offset = more ? Long.parseLong(next.group(1)) : 0;
      column = more && next.group(2) != null ? Long.parseLong(next.group(2)) : 1;
    }
    assertThat(List.copyOf(seen.values())).isEqualTo(lines);
  }

  @Test
  void pagesAFileThatIsTooLargeToEdit() throws Exception {
    try (var file = new RandomAccessFile(bench.put("big", "line\n".repeat(5000)).toFile(), "rw")) {
      file.setLength(1L << 31);
    }
    assertThat(read("big")).endsWith("[Showing lines 1-2000. Continue with offset=2001.]");
    assertThat(
            failure(
                bench.call("Edit", "file_path", "big", "old_string", "a", "new_string", "b"),
                FAILED))
        .contains("64 MiB");
  }

  @Test
  void findsAnyLineOfALongFile() throws Exception {
    Files.writeString(
        bench.path("a"),
        IntStream.rangeClosed(1, 60_000)
            .mapToObj(i -> "雪Ċ\013" + i)
            .collect(Collectors.joining("\n")));
    for (int line : new Random(3).ints(30, 1, 60_000).toArray()) {
      assertThat(text(bench.call("Read", "file_path", "a", "offset", line, "limit", 1)))
          .startsWith(line + "\t雪Ċ\013" + line + "\n")
          .contains("of 60000.");
    }
    assertThat(text(bench.call("Read", "file_path", "a", "offset", 70_000)))
        .contains("last line is 60000");
    text(bench.call("Write", "file_path", "a", "content", ""));
  }

  @Test
  void marksInvalidBytes() throws Exception {
    bench.put("a", "grün");
    assertThat(read("a")).startsWith("1\tgr\uFFFDn\n").contains("not valid UTF-8");
  }

  @Test
  void givesAnImageAsImageContent() throws Exception {
    Path file = bench.put("picture", "\211PNG\r\n\032\n\0\0");
    assertThat(bench.call("Read", "file_path", "picture").result().content())
        .containsExactly(Content.image(Files.readAllBytes(file), "image/png"));
  }

  @Test
  void explainsWhatItCannotShow() throws Exception {
    bench.put("binary", "a\0b");
    assertThat(failure(bench.call("Read", "file_path", "binary"), FAILED))
        .contains("binary file of 3 bytes");
    assertThat(failure(bench.call("Read", "file_path", "."), FAILED)).contains("is a folder");
    assertThat(failure(bench.call("Read", "file_path", "gone"), FAILED))
        .contains(bench.path("gone") + " does not exist");
  }

  @Test
  void noToolWaitsOnAPipe() throws Exception {
    bench.makePipe("pipe");
    assertThat(
            List.of(
                bench.call("Read", "file_path", "pipe"),
                bench.call("Write", "file_path", "pipe", "content", "x"),
                bench.call("Edit", "file_path", "pipe", "old_string", "a", "new_string", "b"),
                bench.call(
                    "NotebookEdit", "notebook_path", "pipe", "cell_index", 0, "delete", true),
                bench.call("DatabaseQuery", "database", "pipe", "query", "SELECT 1")))
        .allSatisfy(outcome -> assertThat(failure(outcome, FAILED)).contains("not a regular file"));
  }

  @Test
  void acceptsEveryParameterOfClaudeCode() throws Exception {
    bench.put("a", "x\n");
    assertThat(text(bench.call("Read", "file_path", "a", "pages", "", "allow_large", true)))
        .isEqualTo("1\tx");
  }

  @Test
  void refusesAnImageOverTheLimit() throws Exception {
    try (var file = new RandomAccessFile(bench.put("big", "\211PNG\r\n").toFile(), "rw")) {
      file.setLength((20 << 20) + 1);
    }
    assertThat(failure(bench.call("Read", "file_path", "big"), FAILED)).contains("20 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void decodesALongFileByItsByteOrderMarkToo(String charset) throws Exception {
    Files.writeString(
        bench.path("a"), "\uFEFF" + "雪🙂\r\n".repeat(40_000), Charset.forName(charset));
    assertThat(read("a")).startsWith("1\t雪🙂\n2\t").contains("of 40000.");
    assertThat(text(bench.call("Read", "file_path", "a", "offset", 40_000)))
        .isEqualTo("40000\t雪🙂");
  }

  @Test
  void aLateNulDoesNotMakeAFileBinary() throws Exception {
    bench.put("a", "x".repeat(8192) + "\0");
    assertThat(read("a")).endsWith("x\0");
  }
}
