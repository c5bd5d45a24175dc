package dev.toolhost.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.10",
        "12345678901234567890123",
        "0.1234567890123456789012",
        "\"雪🙂\"",
        "{\"a\":[null,true,{}]}"
      })
  void valuesKeepEveryDigitAndCharacter(String text) throws IOException {
    assertThat(Json.text(Json.parse(text))).isEqualTo(text);
    assertThat(Json.parse(new String(Json.bytes(Json.parse(text)), UTF_8)))
        .isEqualTo(Json.parse(text));
  }

  @Test
  void refusesDeepNestingAndTrailingText() {
    String deep = "[".repeat(Json.MAX_DEPTH + 1) + "]".repeat(Json.MAX_DEPTH + 1);
    assertThatThrownBy(() -> Json.parse(deep)).hasMessageContaining("nesting depth");
    assertThatThrownBy(() -> Json.parse("{} {}")).isInstanceOf(JsonProcessingException.class);
  }

  @Test
  void readsAndWritesAsJacksonsMapperDoes() throws IOException {
    String text =
        "{\"a\": [1, -2.50, 1e3, 9999999999, 99999999999999999999, null, false, \"\\ud800\\n\"], \"b\": {\"\": []}, \"a2\": {}}";
    JsonNode expected = Json.mapper().readTree(text);
    assertThat(Json.parse(text)).isEqualTo(expected);
    assertThat(Json.bytes(expected)).isEqualTo(Json.mapper().writeValueAsBytes(expected));
    assertThat(Json.parse(Json.pretty(expected))).isEqualTo(expected);
  }
}
