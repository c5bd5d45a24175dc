package dev.toolhost.tools.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonSpanTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          " ",
          ",",
          "]",
          "}",
          "ü",
          "雪",
          "🙂",
          "\\n",
          "\\\"",
          "\\\\",
          "\\\\u",
          "\\u00fc",
          "\\ud83d\\ude42");
  private static final List<String> SPACES = List.of("", "", " ", "\n ", "\r\n\t");
  private static final List<String> SCALARS = List.of("0", "-1.50e3", "true", "null");

  private final Random random = new Random(4);

  @Test
  void eachSpanHoldsExactlyItsValue() throws IOException {
    for (int round = 0; round < 1000; round++) {
      String json = space() + value(4) + space();
      assertSame(JsonSpan.document(json.getBytes(UTF_8)), Json.parse(json));
    }
  }

  @Test
  void aTextCutAnywhereIsAWellFormedStartOfTheWhole() throws IOException {
    for (int round = 0; round < 200; round++) {
      String json = round % 2 == 0 ? string() : "[" + string() + space() + "," + string() + "]";
      JsonSpan span = JsonSpan.document(json.getBytes(UTF_8));
      String whole = span.text(span.size(), "");
      for (int limit = 1; limit < span.size(); limit++) {
        String text = span.text(limit, "");
        String shown = text.substring(0, text.lastIndexOf('['));
        assertThat(text).endsWith(" more bytes not shown]");
        assertThat(whole).startsWith(shown);
        assertThat(UTF_8.newEncoder().canEncode(shown)).isTrue();
      }
    }
  }

  @Test
  void aDamagedNotebookIsShownOrRefusedButNeverCrashes() {
    int shown = 0;
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      String output = "{\"text\":" + value(2) + ",\"data\":" + value(2) + "}";
      String cell =
          "{\"id\":"
              + value(1)
              + ",\"source\":"
              + value(2)
              + ",\"outputs\":["
              + output
              + ","
              + value(2)
              + "]}";
      byte[] bytes = ("{\"cells\":[" + cell + "],\"nbformat\":4}").getBytes(UTF_8);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(round % 2 == 0 ? 128 : 256);
      try {
        Notebook.render(Path.of("n"), bytes, text -> {});
        shown++;
      } catch (ToolException unusable) {
        refused++;
      }
    }
    assertThat(List.of(shown, refused)).allMatch(count -> count > 100);
  }

  private static void assertSame(JsonSpan span, JsonNode expected) throws IOException {
    String text = UTF_8.decode(span.slice(span.start(), span.end())).toString();
    assertThat(text).isEqualTo(text.strip());
    assertThat(Json.parse(text)).isEqualTo(expected);
    List<JsonSpan.Member> children = span.children();
    assertThat(children).hasSize(expected.size());
    for (int i = 0; i < children.size(); i++) {
      JsonSpan.Member child = children.get(i);
      assertSame(child.value(), expected.isArray() ? expected.get(i) : expected.get(child.name()));
    }
  }

  private String value(int depth) {
    int kind = random.nextInt(depth == 0 ? 2 : 4);
    if (kind < 2) {
      return kind == 0 ? pick(SCALARS) : string();
    }
    List<String> items = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      String name = kind == 2 ? "" : "\"雪" + i + "\"" + space() + ":";
      items.add(space() + name + space() + value(depth - 1) + space());
    }
    return (kind == 2 ? "[" : "{") + String.join(",", items) + space() + (kind == 2 ? "]" : "}");
  }

  private String string() {
    StringBuilder json = new StringBuilder("\"");
    for (int i = random.nextInt(10); i > 0; i--) {
      json.append(pick(PIECES));
    }
    return json + "\"";
  }

  private String space() {
    return pick(SPACES);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
