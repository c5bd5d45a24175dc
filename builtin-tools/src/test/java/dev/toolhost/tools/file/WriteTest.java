package dev.toolhost.tools.file;

import static dev.toolhost.api.ErrorKind.FAILED;
import static dev.toolhost.api.ErrorKind.INVALID_INPUT;
import static dev.toolhost.tools.Workbench.failure;
import static dev.toolhost.tools.Workbench.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Bom;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.OnWorkbench;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest extends OnWorkbench {
  private String rewritten(String oldBytes, String content) throws IOException {
    bench.put("a", oldBytes);
    bench.call("Read", "file_path", "a");
    text(bench.call("Write", "file_path", "a", "content", content));
    return bench.bytes("a");
  }

  @Test
  void createsFoldersAndFollowsTheUmask() throws Exception {
    assertThat(text(bench.call("Write", "file_path", "x/y/n.txt", "content", "雪\n")))
        .contains("Created", "+雪");
    assertThat(Files.readString(bench.path("x/y/n.txt"))).isEqualTo("雪\n");
    assertThat(Files.getPosixFilePermissions(bench.path("x/y/n.txt")))
        .isEqualTo(Files.getPosixFilePermissions(bench.put("plain", "")));
    text(bench.call("Write", "file_path", "empty", "content", ""));
    assertThat(bench.path("empty")).isEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void keepsExactlyOneByteOrderMark(String name) throws Exception {
    Charset charset = Charset.forName(name);
    Path file = Files.writeString(bench.path("a.cs"), "\uFEFFold", charset);
    for (String content : List.of("Größe", "\uFEFFGröße")) {
      text(bench.call("Write", "file_path", "a.cs", "content", content));
      assertThat(file).hasBinaryContent("\uFEFFGröße".getBytes(charset));
    }
  }

  @Test
  void keepsLineEndingsAndInvalidBytes() throws Exception {
    assertThat(rewritten("a\r\nb\r\n", "x\ny\nz\n")).isEqualTo("x\r\ny\r\nz\r\n");
    assertThat(rewritten("a\r\nb\nc\r\nb\r\nd", "a\nb\nnew\nb\nd\n"))
        .isEqualTo("a\r\nb\nnew\r\nb\r\nd\r\n");
    assertThat(rewritten("n=1\n# grün\n", "n=2\n# gr\uFFFDn\n")).isEqualTo("n=2\n# grün\n");
    assertThat(rewritten("a\nb\n", "a\r\nb\n")).isEqualTo("a\r\nb\n");
  }

  @Test
  void neverSavesTheMarkThatStandsForAnInvalidByte() throws Exception {
    String filler = "\n".repeat(200_000);
    assertThat(rewritten(filler + "grün", "x" + filler + "gr\uFFFDn"))
        .isEqualTo("x" + filler + "grün");
    assertThat(failure(bench.call("Write", "file_path", "a", "content", "gr\uFFFDner"), FAILED))
        .contains("Use Edit");
    assertThat(bench.bytes("a")).endsWith("grün");
  }

  @Test
  void refusesWhatItCannotSaveFaithfully() {
    assertThat(failure(bench.call("Write", "file_path", "a", "content", "x\uD83D"), INVALID_INPUT))
        .contains("surrogate");
    assertThat(failure(bench.call("Write", "file_path", "a/", "content", "x"), INVALID_INPUT))
        .contains("folder");
    assertThat(bench.path("a")).doesNotExist();
  }

  @Test
  void comparesContentByRealPathToTellAStaleFile() throws Exception {
    Path file = bench.put("a.txt", "one\n");
    Files.createSymbolicLink(bench.path("link"), file);
    text(bench.call("Read", "file_path", "./a.txt"));
    var touched = FileTime.fromMillis(1000);
    Files.setLastModifiedTime(file, touched);
    text(
        bench.call("Edit", "file_path", file.toString(), "old_string", "one", "new_string", "two"));

    var saved = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(bench.put("a.txt", "twO\n"), saved);
    assertThat(
            failure(
                bench.call("Edit", "file_path", "link", "old_string", "t", "new_string", "x"),
                FAILED))
        .contains("has changed");
    assertThat(failure(bench.call("Write", "file_path", "a.txt", "content", "x"), FAILED))
        .contains("Read it again");
    assertThat(bench.bytes("a.txt")).isEqualTo("twO\n");

    text(bench.call("Read", "file_path", "link", "limit", 1));
    text(bench.call("Write", "file_path", "a.txt", "content", "x"));
  }

  @Test
  void aPartialReadCountsForTheWholeFile() throws Exception {
    bench.put("a", "line\n".repeat(50_000) + "end");
    text(bench.call("Read", "file_path", "a", "limit", 1));
    assertThat(text(bench.call("Edit", "file_path", "a", "old_string", "end", "new_string", "fin")))
        .contains("@@ -49998,4");
  }

  @Test
  void thePromptShowsADiffAndChangesNothing() throws Exception {
    bench.put("a", "old\n");
    assertThat(bench.preview("Write", "file_path", "a", "content", "new\n")).endsWith("-old\n+new");
    assertThat(bench.preview("Edit", "file_path", "a", "old_string", "ol", "new_string", "re"))
        .endsWith("-old\n+red");
    assertThat(bench.bytes("a")).isEqualTo("old\n");
  }

  @Test
  void doesNotReplaceANotebookWithItsCellView() throws Exception {
    String notebook = "{\"cells\": [], \"nbformat\": 4}";
    bench.put("n.ipynb", notebook);
    String view = text(bench.call("Read", "file_path", "n.ipynb"));
    assertThat(failure(bench.call("Write", "file_path", "n.ipynb", "content", view), FAILED))
        .contains("NotebookEdit");
    assertThat(bench.bytes("n.ipynb")).isEqualTo(notebook);
    text(bench.call("Write", "file_path", "n.ipynb", "content", notebook + "\n"));
  }

  @Test
  void neverGivesALineTheBytesOfAnotherThatReadsTheSame() throws Exception {
    String old = "a=1\n# grün\nb=2\n# grön\nc=3\n";
    assertThat(rewritten(old, "a=9\n# gr\uFFFDn\nb=2\n# gr\uFFFDn\nc=9\n"))
        .isEqualTo("a=9\n# grün\nb=2\n# grön\nc=9\n");
    assertThat(rewritten(old, "a=1\n")).isEqualTo("a=1\n");
    for (String content :
        List.of(
            "b=2\n# gr\uFFFDn\nc=3\n",
            "a=1\n# gr\uFFFDn\nc=3\n",
            "b=2\n# gr\uFFFDn\na=1\n# gr\uFFFDn\nc=3\n")) {
      bench.put("b", old);
      assertThat(failure(bench.call("Write", "file_path", "b", "content", content), FAILED))
          .contains("Line 2", "different bytes");
      assertThat(bench.bytes("b")).isEqualTo(old);
    }
  }

  @Test
  void oneOddEndingChangesNoOtherLine() throws Exception {
    assertThat(rewritten("a\r\nb\r\n\n", "a\nb\n\n\n")).isEqualTo("a\r\nb\r\n\n\r\n");
    String old = "\r\n".repeat(200_001) + "\n" + "\r\n";
    assertThat(rewritten(old, old.replace("\r", "") + "x").substring(400_000))
        .isEqualTo("\r\n\n\r\nx");
  }

  @Test
  void writingBackWhatWasReadChangesNoByte() throws Exception {
    Random random = new Random(5);
    List<String> pieces = List.of("a", "b", "\n", "\r\n", "\r.", "ü", "ö", "Ã¼", "ï¿½");
    for (int round = 0; round < 2000; round++) {
      StringBuilder bytes = new StringBuilder(round % 3 == 0 ? "ï»¿" : "");
      random.ints(random.nextInt(30), 0, pieces.size()).forEach(i -> bytes.append(pieces.get(i)));
      byte[] old = bytes.toString().getBytes(StandardCharsets.ISO_8859_1);
      String shown = Bom.strip(new String(old, UTF_8)).replace("\r\n", "\n");
      assertThat(Rewrite.inStyleOf(old, shown)).as(bytes.toString()).isEqualTo(old);
    }
  }

  @Test
  void damagedUtf16KeepsItsEncodingAndItsUnshownBytes() throws Exception {
    bench.put("a", "ÿþa\0b");
    assertThat(failure(bench.call("Write", "file_path", "a", "content", "a\uFFFD"), FAILED))
        .contains("not valid UTF-16");
    assertThat(rewritten("ÿþa\0b", "c")).isEqualTo("ÿþc\0");
  }

  @Test
  void aLinkNamedAsANotebookIsGuardedAsOne() throws Exception {
    Path blob = bench.put("blob", "{\"cells\": [], \"nbformat\": 4}");
    Files.createSymbolicLink(bench.path("n.ipynb"), blob);
    String view = text(bench.call("Read", "file_path", "n.ipynb"));
    assertThat(failure(bench.call("Write", "file_path", "n.ipynb", "content", view), FAILED))
        .contains("NotebookEdit");
  }

  @Test
  void aSmallTextReplacesALargeFileOfMixedEndingsInLittleMemory() throws Exception {
    Process small =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx32m",
                "-cp",
                System.getProperty("java.class.path"),
                MixedEndings.class.getName())
            .start();
    assertThat(small.getInputStream()).hasBinaryContent("7\r\n\nnew\n".getBytes(UTF_8));
    assertThat(small.waitFor()).isZero();
  }

  static final class MixedEndings {
    public static void main(String[] arguments) throws ToolException {
      StringBuilder old = new StringBuilder();
      for (int i = 0; i < 300_000; i++) {
        old.append(i).append("\r\n\n\n");
      }
      System.out.writeBytes(Rewrite.inStyleOf(old.toString().getBytes(UTF_8), "7\n\nnew\n"));
      System.out.flush();
    }
  }

  @Test
  void aFileTooLargeToLoadIsJudgedBySizeAndTime() throws Exception {
    Path file = bench.put("a", "line\n".repeat(5000));
    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((64 << 20) + 1);
    }
    text(bench.call("Read", "file_path", "a"));
    Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
    assertThat(failure(bench.call("Write", "file_path", "a", "content", "x"), FAILED))
        .contains("has changed");
    text(bench.call("Read", "file_path", "a"));
    assertThat(failure(bench.call("Write", "file_path", "a", "content", "\uFFFD"), FAILED))
        .contains("64 MiB");
    assertThat(text(bench.call("Write", "file_path", "a", "content", "x"))).contains("not shown");
    assertThat(bench.bytes("a")).isEqualTo("x");
  }

  @Test
  void thePromptAndTheResultCutALongDiffAndSaySo() throws Exception {
    String content = "a line of text\n".repeat(20_000);
    assertThat(bench.preview("Write", "file_path", "a", "content", content))
        .hasSizeBetween(200_000, 201_000)
        .endsWith("not shown.]");
    assertThat(text(bench.call("Write", "file_path", "a", "content", content)))
        .hasSizeBetween(8_000, 9_000)
        .endsWith("not shown.]");
  }
}
