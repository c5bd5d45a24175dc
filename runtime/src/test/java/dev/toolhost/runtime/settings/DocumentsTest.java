package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
  @TempDir Path folder;

  private JsonNode read(String name, String text) throws Exception {
    return Documents.read(Files.writeString(folder.resolve(name), text));
  }

  @Test
  void readsJsonAsPeopleSaveIt() throws Exception {
    assertThat(
            read(
                "a.json",
                "\uFEFF{\r\n// note\r\n\"url\": \"http://h/a//b\", /* x */ \"n\": [1.10, 12345678901234567890,],}"))
        .hasToString("{\"url\":\"http://h/a//b\",\"n\":[1.10,12345678901234567890]}");
  }

  @Test
  void yamlScalarsKeepTheirTypeAndDigits() throws Exception {
    assertThat(
            read(
                "a.yaml",
                "\uFEFFzip: 00420\r\nno: no\r\nv: 1.10\r\nq: '5'\r\nn: -5\r\nt: true\r\nd: 2020-01-01\r\ne:\r\ns: 雪🙂"))
        .hasToString(
            "{\"zip\":\"00420\",\"no\":\"no\",\"v\":1.10,\"q\":\"5\",\"n\":-5,\"t\":true,\"d\":\"2020-01-01\",\"e\":null,\"s\":\"雪🙂\"}");
  }

  @Test
  void yamlAliasesAndMergesGiveTheirValues() throws Exception {
    JsonNode read =
        read("a.yaml", "x: &r [Bash]\nbase: &b {a: 1, b: 2}\ndeny: *r\nm: {<<: *b, b: 3}");
    assertThat(read.path("deny")).hasToString("[\"Bash\"]");
    assertThat(read.path("m")).isEqualTo(Scratch.object("{'a':1,'b':3}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a.json | {~  "a": 1~  "b": 2}             | line 3, column 3
      a.json | {"deny": ["A"],~ "deny": []}      | line 2, column 8: the key "deny" appears twice
      a.yaml | deny: [A]~deny: []                | line 2, column 1: the key "deny" appears twice
      a.json | {"a": 1}~{}                       | line 2, column 2: Unexpected text after
      a.json | {"a": [1,~                        | line 2
      a.json | {"a": sk_live_1}                  | text must be in double quotes
      a.yaml | deny:~  - !Read(x)                | line 2, column 5: put text that starts with ! in quotes
      a.yaml | a: 1~---~deny: [A]                | line 2, column 1
      a.yaml | a:\u00A01~b: 2                    | Line 1 has a no-break space
      a.yaml | b: &b {deny: [A]}~p: {<<: b}      | line 2, column 5: << takes a mapping
      a.yaml | a: &a [*a]                        | with its aliases
      """)
  void errorsGiveFileAndPosition(String name, String text, String expected) {
    assertThatThrownBy(() -> read(name, text.replace('~', '\n')))
        .isInstanceOfSatisfying(
            ToolException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.SETTINGS))
        .hasMessageContainingAll(name, expected)
        .hasMessageNotContaining("sk_live")
        .hasMessageNotContaining("Source:");
  }

  @Test
  void refusesWhatWouldExhaustMemoryOrStack() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThatThrownBy(() -> read("a.yaml", bomb.toString()))
        .hasMessageContaining("with its aliases");
    assertThatThrownBy(() -> Documents.parse("[".repeat(100_000), "--input"))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining("nesting");
  }

  @Test
  void anErrorHoldsNoControlCharacters() {
    assertThatThrownBy(() -> read("a.json", "{\"\\u001b[2J\":1,\"\\u001b[2J\":2}"))
        .hasMessageContaining("\"?[2J\" appears twice");
  }

  @Test
  void namesTheEncodingOfAFileThatIsNotUtf8() throws Exception {
    Path file = Files.writeString(folder.resolve("a.json"), "{}", StandardCharsets.UTF_16);
    assertThatThrownBy(() -> Documents.read(file)).hasMessageContaining("Save it as UTF-8");
  }

  @Test
  void parseFallsBackToYamlAndBlankTextIsMissing() throws Exception {
    assertThat(Documents.parse("{a: b}", "--input")).hasToString("{\"a\":\"b\"}");
    assertThat(read("a.json", "// nothing yet\n").isMissingNode()).isTrue();
    assertThat(read("a.yaml", "# nothing yet\n").isMissingNode()).isTrue();
  }

  @Test
  void anyTextGivesAValueOrAnError() {
    Random random = new Random(7);
    List<String> parts =
        List.of(
            "{",
            "}",
            "[",
            "]",
            ":",
            ": ",
            ",",
            "\"",
            "'",
            "a",
            "1",
            "e9999999999",
            "\n",
            "  ",
            "- ",
            "&a ",
            "*a",
            "<<",
            "!!int ",
            "? ",
            "#",
            "//",
            "|",
            "\\",
            "\0",
            "🙂");
    for (int i = 0; i < 3000; i++) {
      String text =
          random
              .ints(random.nextInt(9), 0, parts.size())
              .mapToObj(parts::get)
              .collect(Collectors.joining());
      try {
        assertThat(Documents.parse(text, "input")).isNotNull();
      } catch (ToolException e) {
        assertThat(e).hasMessageStartingWith("input");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"a\": \"x\ny\"}", " { \"a\": \"C:\\apps\"}", "{\"a\": tru}", "{\"a\": }"})
  void brokenJsonIsNotTakenForYaml(String text) {
    assertThatThrownBy(() -> Documents.parse(text, "input")).hasMessageStartingWith("input, line ");
  }

  @Test
  void anEmojiMayLieAcrossTheYamlReadersBuffer() throws Exception {
    for (int length = 1015; length < 1025; length++) {
      String text = "x".repeat(length) + "🙂";
      assertThat(read("a.yaml", "a: " + text).path("a").asText()).isEqualTo(text);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a: \"C:\\UFFFFFFFF\"", "a: \"\\U00E30EEE\"", "a: \"\\U", "a: \"\\x\""})
  void anImpossibleYamlEscapeIsAnError(String text) {
    assertThatThrownBy(() -> read("a.yaml", text))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining("a.yaml");
  }

  @Test
  void sizeLimitsRefuseBeforeParsing() throws Exception {
    Path huge = folder.resolve("huge.json");
    try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.setLength((32 << 20) + 1);
    }
    assertThatThrownBy(() -> Documents.read(huge)).hasMessageContaining("over 32 MiB");
    assertThatThrownBy(() -> Documents.read(folder)).hasMessageContaining("not a regular file");
    assertThatThrownBy(() -> read("a.yaml", "a: " + "x".repeat(3 << 20)))
        .hasMessageContaining("Write it as JSON");
    assertThatThrownBy(() -> read("a.yaml", "[".repeat(202))).hasMessageContaining("200");
  }
}
