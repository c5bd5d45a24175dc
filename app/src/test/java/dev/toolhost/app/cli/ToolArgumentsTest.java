package dev.toolhost.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolArgumentsTest {
  private static final String SCHEMA =
      """
      {"type": "object", "required": ["zip", "limit"],
       "properties": {
         "zip": {"type": "string"}, "limit": {"type": "integer"}, "ratio": {"type": "number"},
         "-i": {"type": "boolean"}, "tags": {"type": "array", "items": {"type": "string"}},
         "box": {"$ref": "#/$defs/box"}, "either": {"anyOf": [{"type": "string"}, {"type": "null"}]},
         "level": {"enum": [1, 2]}, "any": {}},
       "$defs": {"box": {"type": "object", "properties": {"w": {"type": "integer"}}}}}
      """;

  @TempDir Path folder;

  private String parse(String... words) throws Exception {
    TextInputs files =
        new TextInputs(
            new Invocation(
                List.of(),
                folder,
                Map.of("HOME", folder.resolve("home").toString()),
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                OutputStream.nullOutputStream(),
                Invocation.Terminals.NONE));
    return Json.text(
        new ToolArguments(Json.parse(SCHEMA), files).parse(Json.object(), List.of(words)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          zip=00420           | {"zip":"00420"}
          zip=1.10            | {"zip":"1.10"}
          zip=a=b             | {"zip":"a=b"}
          zip=                | {"zip":""}
          zip=@file           | {"zip":"@file"}
          limit=5             | {"limit":5}
          limit=five          | {"limit":"five"}
          ratio=1.10          | {"ratio":1.10}
          -i                  | {"-i":true}
          -i=false            | {"-i":false}
          tags=1 tags=b       | {"tags":["1","b"]}
          tags=["a"]          | {"tags":["a"]}
          box={"w":2}         | {"box":{"w":2}}
          either=null         | {"either":"null"}
          either:=null        | {"either":null}
          level=2             | {"level":2}
          any=7               | {"any":7}
          any=007             | {"any":"007"}
          any=1e3             | {"any":"1e3"}
          3 zip=a             | {"zip":"a","limit":3}
          a!=1 2              | {"zip":"a!=1","limit":2}
          """)
  void typesEachValueByItsSchema(String words, String expected) throws Exception {
    assertThat(parse(words.split(" "))).isEqualTo(expected);
  }

  @Test
  void aTildeNamesTheHomeFolder() throws Exception {
    Files.writeString(Files.createDirectory(folder.resolve("home")).resolve("x"), "at home");
    assertThat(parse("zip@=~/x")).isEqualTo("{\"zip\":\"at home\"}");
  }

  @Test
  void readsAFilesExactText() throws Exception {
    Files.writeString(folder.resolve("a b.txt"), "雪\r\n");
    assertThat(parse("zip@=a b.txt")).isEqualTo("{\"zip\":\"雪\\r\\n\"}");
  }

  @ParameterizedTest
  @CsvSource({
    "zip=1 zip=2, given twice",
    "zip:=oops, not JSON",
    "a 1 c, names no parameter",
    "--zipp=1, Unknown option",
    "zip@=gone, no such file"
  })
  void saysWhatIsWrong(String words, String message) {
    assertThatThrownBy(() -> parse(words.split(" ")))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anyWordsGiveAnInputOrAUsageError() throws Exception {
    Random random = new Random(7);
    List<String> pieces =
        List.of(
            "zip", "tags", "box", "any", "-i", "=", ":=", "[", "]", "{", "\"", "1", "-", "雪", " ");
    for (int round = 0; round < 2_000; round++) {
      String[] words = new String[1 + random.nextInt(3)];
      Arrays.setAll(
          words,
          unused ->
              random
                  .ints(random.nextInt(5), 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining()));
      try {
        assertThat(parse(words)).startsWith("{");
      } catch (ToolException e) {
        assertThat(e.kind().exitCode()).isEqualTo(2);
      }
    }
  }
}
