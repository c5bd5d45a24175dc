package dev.toolhost.runtime.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordReaderTest {
  enum Size {
    @JsonProperty("small")
    SMALL
  }

  record Tree(String name, @Nullable List<Tree> children) {}

  record Input(
      @JsonProperty("file_path") Path file,
      @Nullable Long count,
      boolean all,
      @Nullable List<Size> sizes,
      @Nullable Map<String, Double> weights,
      @Nullable Tree tree) {
    Input {
      if (file.toString().isEmpty()) {
        throw new IllegalArgumentException("file_path is empty");
      }
    }
  }

  private static Object read(String json) throws IOException {
    return RecordReader.of(Input.class).read(Json.parse(json), "input");
  }

  @Test
  void fillsEveryKindOfComponent() throws IOException {
    assertThat(
            read(
                """
                {"file_path": "a b", "count": 5.0, "sizes": ["small"], "weights": {"w": 0.5},
                 "tree": {"name": "a", "children": [{"name": "b"}]}}
                """))
        .isEqualTo(
            new Input(
                Path.of("a b"),
                5L,
                false,
                List.of(Size.SMALL),
                Map.of("w", 0.5),
                new Tree("a", List.of(new Tree("b", null)))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e30", "99999999999999999999", "1e999999999"})
  void aNumberNeverWrapsAround(String number) {
    assertThatThrownBy(() -> read("{\"file_path\": \"a\", \"count\": " + number + "}"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("count: ");
  }

  @Test
  void aConstructorsRefusalIsAFault() {
    assertThatThrownBy(() -> read("{\"file_path\": \"\"}")).hasMessage("input: file_path is empty");
  }
}
