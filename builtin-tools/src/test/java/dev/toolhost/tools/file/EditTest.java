package dev.toolhost.tools.file;

import static dev.toolhost.api.ErrorKind.FAILED;
import static dev.toolhost.api.ErrorKind.INVALID_INPUT;
import static dev.toolhost.tools.Workbench.failure;
import static dev.toolhost.tools.Workbench.input;
import static dev.toolhost.tools.Workbench.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.tools.OnWorkbench;
import dev.toolhost.tools.text.TextFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditTest extends OnWorkbench {
  private int files;

  private Outcome edit(String name, String oldString, String newString) {
    return bench.call("Edit", "file_path", name, "old_string", oldString, "new_string", newString);
  }

  private String edited(String bytes, String oldString, String newString, boolean all)
      throws IOException {
    String name = "f" + files++;
    bench.put(name, bytes);
    text(
        bench.call(
            "Edit",
            "file_path",
            name,
            "old_string",
            oldString,
            "new_string",
            newString,
            "replace_all",
            all));
    return bench.bytes(name);
  }

  private String edited(String bytes, String oldString, String newString) throws IOException {
    return edited(bytes, oldString, newString, false);
  }

  private String refusal(String content, String oldString) throws IOException {
    Path file = Files.writeString(bench.path("f" + files++), content);
    String message = failure(edit(file.toString(), oldString, "new"), FAILED);
    assertThat(Files.readString(file)).isEqualTo(content);
    return message;
  }

  @Test
  void leavesOtherBytesAlone() throws Exception {
    assertThat(edited("red\r\ngreen\nblue\r\n", "blue", "cyan"))
        .isEqualTo("red\r\ngreen\ncyan\r\n");
    assertThat(edited("n=1\n# grün\n", "n=1", "n=2")).isEqualTo("n=2\n# grün\n");
    assertThat(edited("a\nb\n", "a", "")).isEqualTo("\nb\n");
    assertThat(edited("a", "a", "$0\\1")).isEqualTo("$0\\1");
  }

  @Test
  void matchesEitherEndingAndWritesTheLocalOne() throws Exception {
    assertThat(edited("p\nq\r\nr\n", "p\nq", "P\nQ")).isEqualTo("P\nQ\r\nr\n");
    assertThat(edited("p\nq\r\nr\n", "q\nr", "Q\nx\nR")).isEqualTo("p\nQ\r\nx\nR\n");
    assertThat(edited("p\nq\r\nr\n", "q", "q\nx")).isEqualTo("p\nq\r\nx\r\nr\n");
    assertThat(edited("p\nq\r\nr\n", "p\nq\nr", "q\nr")).isEqualTo("q\r\nr\n");
    assertThat(edited("a\r\nb", "b", "b\nc")).isEqualTo("a\r\nb\r\nc");
    assertThat(edited("a\r\nb\r\n", "\nb", "")).isEqualTo("a\r\n");
    assertThat(edited("a\r\nb\r\n", "a\r\nb", "x\ny\r\nz")).isEqualTo("x\r\ny\r\nz\r\n");
    assertThat(edited("a\nb\n", "a\r\nb", "x\r\ny")).isEqualTo("x\ny\n");
  }

  @Test
  void convertsEndingsWhenThatIsTheEdit() throws Exception {
    assertThat(edited("a\r\nb\n", "\r\n", "\n", true)).isEqualTo("a\nb\n");
    assertThat(edited("a\r\nb\n", "\n", "\r\n", true)).isEqualTo("a\r\nb\r\n");
  }

  @Test
  void changesOnlyItsSpan() throws Exception {
    Random random = new Random(20);
    List<String> noise = List.of("a", "b", "\n", "\r\n", "\r ", "\t", "ü", "Ã", "\0", "<", "ï»¿");
    List<String> words = List.of("a", "b", "\n", " ", "雪");
    for (int round = 0; round < 400; round++) {
      String before = "x" + pick(random, noise, 30);
      String after = pick(random, noise, 30);
      String oldString = "<<[" + pick(random, words, 8) + "]";
      String newString = "{" + pick(random, words, 8) + "}";
      StringBuilder stored = new StringBuilder();
      for (char c : asBytes(oldString).toCharArray()) {
        stored.append(c == '\n' && random.nextBoolean() ? "\r\n" : String.valueOf(c));
      }
      String result = edited(before + stored + after, oldString, newString);
      assertThat(result).startsWith(before).endsWith(after);
      assertThat(
              result
                  .substring(before.length(), result.length() - after.length())
                  .replace("\r\n", "\n"))
          .isEqualTo(asBytes(newString));
    }
  }

  @Test
  void replaceAllAgreesWithStringReplace() throws Exception {
    Random random = new Random(21);
    List<String> letters = List.of("a", "a", "b", "\n");
    for (int round = 0; round < 200; round++) {
      String oldString = "a" + pick(random, letters, 4);
      String newString = "c" + pick(random, letters, 4);
      String content = "\n" + pick(random, letters, 40) + oldString + pick(random, letters, 40);
      String ending = round % 2 == 0 ? "\n" : "\r\n";
      assertThat(edited(content.replace("\n", ending), oldString, newString, true))
          .isEqualTo(content.replace(oldString, newString).replace("\n", ending));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void keepsTheEncoding(String name) throws Exception {
    Charset charset = Charset.forName(name);
    Path file = Files.writeString(bench.path("a"), "\uFEFF雪\r\nü\r\n", charset);
    text(bench.call("Read", "file_path", "a"));
    text(edit("a", "雪\nü", "🙂\nß"));
    text(edit("a", "ß", "ss"));
    assertThat(file).hasBinaryContent("\uFEFF🙂\r\nss\r\n".getBytes(charset));
  }

  @Test
  void refusesDamagedUtf16() throws Exception {
    bench.put("a", "ÿþa\0b");
    assertThat(failure(edit("a", "a", "c"), FAILED)).contains("not valid UTF-16");
  }

  @Test
  void aMissShowsTheNearestMatchAndNamesTheDifference() throws Exception {
    assertThat(refusal("x=1\nall:\n\tcc m.c\ny=2\n", "all:\n    cc m.c"))
        .contains("has a tab")
        .endsWith(":\n2\tall:\n3\t\tcc m.c");
    assertThat(refusal("one\nint total = count + 1;\nthree\n", "int totl = count + 2;"))
        .endsWith(":\n2\tint total = count + 1;");
    assertThat(refusal("say “hello there”\n", "say \"hello there\"")).contains("curly quotes");
    assertThat(refusal("one\rtwo\r", "one\ntwo"))
        .contains("carriage return")
        .endsWith("1\tone\\rtwo\\r");
    assertThat(refusal("Hello\n", "hello")).contains("case");
    assertThat(refusal("hello there\n", "1\thello there")).contains("line numbers");
    assertThat(refusal("hello\n", "zzzz")).contains("Nothing in the file");
    assertThat(refusal("x".repeat(300_000) + "needle" + "y".repeat(300_000), "needles"))
        .contains("xneedley")
        .hasSizeLessThan(1000);
  }

  @Test
  void refusesAnAmbiguousMatch() throws Exception {
    assertThat(refusal("x\ny\nx\r\nx", "x")).contains("3 times", "lines 1, 3, 4", "replace_all");
    assertThat(refusal("}\n}\n}\n", "}\n}")).contains("2 times");
  }

  @Test
  void aListIsAppliedInOrderOrNotAtAll() throws Exception {
    bench.put("a", "a a b");
    ObjectNode first = input("old_string", "a", "new_string", "c", "replace_all", true);
    assertThat(
            failure(bench.call("Edit", "file_path", "a", "edits", List.of(first, first)), FAILED))
        .contains("edits[1]");
    failure(
        bench.call("Edit", "file_path", "a", "old_string", "b", "edits", List.of(first)),
        INVALID_INPUT);
    assertThat(bench.bytes("a")).isEqualTo("a a b");
    assertThat(
            text(
                bench.call(
                    "Edit",
                    "file_path",
                    "a",
                    "edits",
                    List.of(first, input("old_string", "c b", "new_string", "d")))))
        .contains("3 replacements", "+c d");
    assertThat(bench.bytes("a")).isEqualTo("c d");
  }

  @Test
  void anEmptyOldStringOnlyFillsAMissingOrEmptyFile() throws Exception {
    failure(edit("a", "x", "y"), FAILED);
    text(edit("a", "", "new"));
    failure(edit("a", "", "newer"), INVALID_INPUT);
    failure(edit("a", "new", "new"), INVALID_INPUT);
    assertThat(bench.bytes("a")).isEqualTo("new");
  }

  @Test
  void refusesToGrowPastTheLimit() throws Exception {
    bench.put("a", "a".repeat(100_000));
    assertThat(
            failure(
                bench.call(
                    "Edit",
                    "file_path",
                    "a",
                    "old_string",
                    "a",
                    "new_string",
                    "b".repeat(1000),
                    "replace_all",
                    true),
                FAILED))
        .contains("64 MiB");
  }

  @Test
  void modeAndLinksSurvive() throws Exception {
    Path notes =
        Files.setPosixFilePermissions(
            bench.put("notes.md", "one"), PosixFilePermissions.fromString("rwxr-xr-x"));
    Path alias = Files.createSymbolicLink(bench.path("alias.md"), Path.of("notes.md"));
    text(edit("alias.md", "one", "two"));
    Path twin = Files.createLink(bench.path("twin.md"), notes);
    text(edit("twin.md", "two", "three"));
    assertThat(alias).isSymbolicLink().hasContent("three");
    assertThat(Files.isSameFile(twin, notes)).isTrue();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(notes)))
        .isEqualTo("rwxr-xr-x");
  }

  @Test
  void overlappingCallsLoseNoEdit() throws Exception {
    bench.put(
        "a", IntStream.range(0, 30).mapToObj(i -> "<" + i + ">").collect(Collectors.joining()));
    List<RunningCall> calls = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      calls.add(
          bench
              .session()
              .start(
                  ToolCall.of(
                      "Edit",
                      input("file_path", "a", "old_string", "<" + i + ">", "new_string", "x"))));
    }
    for (RunningCall call : calls) {
      text(call.outcome().get());
    }
    assertThat(bench.bytes("a")).isEqualTo("x".repeat(30));
  }

  private static String pick(Random random, List<String> pieces, int most) {
    return random
        .ints(random.nextInt(most), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(Collectors.joining());
  }

  private static String asBytes(String text) {
    return new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
  }

  @Test
  void refusesTooManyEditsAndTooMuchUtf16() throws Exception {
    Path file = bench.put("a", "ÿþa\0");
    var edits = Collections.nCopies(1001, input("old_string", "a", "new_string", "b"));
    assertThat(failure(bench.call("Edit", "file_path", "a", "edits", edits), INVALID_INPUT))
        .contains("at most 1,000");
    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((16 << 20) + 2);
    }
    assertThat(failure(edit("a", "a", "b"), FAILED)).contains("16 MiB");
  }

  @Test
  void aListOfEditsHeedsACancel() {
    TextFile file = TextFile.decode(bench.path("a"), new byte[] {'a'});
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> new Edit().plan(new Edit.Input("a", "a", "b", false, null), file))
          .hasMessageContaining("Stopped");
    } finally {
      Thread.interrupted();
    }
  }
}
