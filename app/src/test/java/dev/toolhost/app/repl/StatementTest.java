package dev.toolhost.app.repl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest {
  private static List<String> words(String text) {
    return Statement.read(text, 0).words().stream().map(Statement.Word::text).toList();
  }

  @Test
  void quotesAsAShellDoesAndExpandsNothing() {
    assertThat(words("T 'a b'\"c\\\"d\" e\\ f !! $HOME '' $'x\\ny' \"\\d\" \\w+"))
        .containsExactly("T", "a bc\"d", "e f", "!!", "$HOME", "", "x\ny", "\\d", "\\w+");
  }

  @Test
  void jsonNeedsNoQuotesButGlobsAndPatternsAreNotJson() {
    assertThat(words("T a:=[1, 2] b={\"k\": \"} '\"} {x,y}.txt p=[a-z"))
        .containsExactly("T", "a:=[1, 2]", "b={\"k\": \"} '\"}", "{x,y}.txt", "p=[a-z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"T {", "T {\"a\": [1,", "T 'a", "T a\\", "!make \\", "A b\nT \"x"})
  void anOpenStatementAsksForMore(String text) {
    assertThat(Statement.last(text).isComplete()).isFalse();
  }

  @Test
  void aNewlineEndsAStatementUnlessJsonFollows() {
    assertThat(words("A b\nC d")).containsExactly("A", "b");
    assertThat(words("A\n{\"b\": 1}")).containsExactly("A", "{\"b\": 1}");
  }

  @Test
  void anyTextCanBeReadAndAnEscapedWordReadsBackAsItself() {
    Random random = new Random(6);
    String alphabet = "ab '\"\\{}[]=:$!#雪\n\t";
    for (int round = 0; round < 5_000; round++) {
      String text =
          random
              .ints(1 + random.nextInt(12), 0, alphabet.length())
              .mapToObj(i -> alphabet.substring(i, i + 1))
              .collect(Collectors.joining());
      assertThat(TypedLine.of(text, text.length()).word())
          .as(text)
          .satisfies(word -> assertThat(text).endsWith(word));
      String word = "x" + text.replaceAll("[\n\t=]", "");
      assertThat(words("T " + Statement.escape(word))).containsExactly("T", word);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "이름=값, 이름",
    "page[size]:=3, page[size]",
    "\"이름=값\", 이름",
    "-i, -i",
    "a/b=1, text",
    "\"가=1\", text"
  })
  void aWordFillsTheParameterThatItNames(String word, String parameter) throws IOException {
    JsonNode schema =
        Json.parse(
            """
            {"required": ["text"], "properties": {"text": {}, "이름": {}, "page[size]": {}, "-i": {}}}""");
    assertThat(new CallWords(schema, Statement.read("T " + word, 0).arguments()).filled(Set.of()))
        .containsExactly(parameter);
  }
}
