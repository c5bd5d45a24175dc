package dev.toolhost.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RecordSchemaTest {
  enum Size {
    @JsonProperty("small")
    SMALL
  }

  record Part(@Bounds(min = 1) String name, @Nullable List<Part> parts) {}

  record Input(
      @JsonProperty("file_path") @JsonPropertyDescription("Where.") String filePath,
      @Bounds(min = 0, max = 9) @Nullable Integer limit,
      boolean all,
      @Nullable Size size,
      Part part) {}

  @Test
  void describesNamesTypesBoundsAndWhatIsRequired() throws IOException {
    assertThat(Json.parse(Json.text(RecordSchema.of(Input.class))))
        .isEqualTo(
            Json.parse(
                """
                {"type": "object", "additionalProperties": false, "required": ["file_path", "part"],
                 "properties": {
                   "file_path": {"type": "string", "description": "Where."},
                   "limit": {"type": "integer", "minimum": 0, "maximum": 9},
                   "all": {"type": "boolean"},
                   "size": {"type": "string", "enum": ["small"]},
                   "part": {"type": "object", "additionalProperties": false, "required": ["name"],
                     "properties": {"name": {"type": "string", "minLength": 1},
                                    "parts": {"type": "array", "items": {"type": "object"}}}}}}
                """));
  }
}
