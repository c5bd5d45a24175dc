package dev.toolhost.app.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RichTextTest {
  private static String shown(String tool, ToolResult result, int columns) {
    // Text needs no folder to be saved in.
    RichText rich = new RichText(new ResultText(null), new Palette(true), columns);
    return rich.of(new Outcome(tool, result, null, Duration.ZERO))
        .replace("\033[0m", ">")
        .replaceAll("\033\\[(\\d+)m", "<$1 ");
  }

  private static String shown(String tool, String text) {
    return shown(tool, ToolResult.ofText(text), 80);
  }

  @Test
  void coloursOnlyTheHunksOfADiff() {
    assertThat(shown("Edit", "- note\n@@ -1 +1 @@\n-a\n+b\nend\n+c"))
        .isEqualTo("- note\n<36 @@ -1 +1 @@>\n<31 -a>\n<32 +b>\nend\n+c");
  }

  @Test
  void indentsJsonAndKeepsEveryDigitAndKey() {
    assertThat(shown("mcp__a__b", "{\"a\":1.10,\"a\":[],\"b\":\"\\u009b\"}"))
        .isEqualTo(
            "{\n  <36 \"a\">: <33 1.10>,\n  <36 \"a\">: [],\n  <36 \"b\">: <32 \"\\u009b\">\n}");
    assertThat(shown("mcp__a__b", "[1] then text")).isEqualTo("[1] then text");
    assertThat(shown("Bash", "{\"a\":1}")).isEqualTo("{\"a\":1}");
  }

  @Test
  void stylesMarkdownWithoutHidingALinkOrDecodingAnEscape() {
    assertThat(shown("WebFetch", "# Hi\n\n- **go** [here](http://x) &#27;[2J a**b**c"))
        .isEqualTo("<1 # Hi>\n\n• <1 go> <36 [here](http://x)> &#27;[2J a**b**c");
    assertThat(shown("WebFetch", "| a | b |\n| --- | --- |\n| 東京 | c |"))
        .isEqualTo("| a     | b    |\n| ---   | ---  |\n| 東京  | c    |");
  }

  @Test
  void setsOffNotebookCells() {
    assertThat(shown("Read", "--- cell 0 (id a, code) ---\nx = 1"))
        .isEqualTo("<36 ── cell 0 (id a, code) ──>\nx = 1");
  }

  @Test
  void showsATooWideTableARowAtATime() throws IOException {
    ToolResult rows =
        ToolResult.ofText("name | n\n---- | ----\nOslo | NULL\n(1 row)")
            .withStructured(
                Json.parse(
                    "{\"columns\":[\"name\",\"n\"],\"rows\":[{\"name\":\"Oslo\",\"n\":null}]}"));
    assertThat(shown("DatabaseQuery", rows, 8))
        .isEqualTo("<36 ── row 1 ──>\nname  \"Oslo\"\nn     NULL\n<2 (1 row)>");
  }

  @Test
  void wrappingLosesNothingAndFits() {
    Random random = new Random(6);
    for (int round = 0; round < 500; round++) {
      String line =
          random
              .ints(random.nextInt(60), 0, 5)
              .mapToObj(List.of("a", " ", "東", "🙂", "e\u0301")::get)
              .collect(Collectors.joining());
      int cells = 2 + random.nextInt(20);
      assertThat(String.join("", Width.wrap(line, cells))).isEqualTo(line);
      assertThat(Width.wrap(line, cells)).allMatch(piece -> Width.of(piece) <= cells);
    }
  }

  @Test
  void anyTextIsShownWithNoEscapeButOurColours() {
    Random random = new Random(6);
    List<String> pieces =
        List.of(
            "\n", "\n", " ", "---", "--- ", "**", "*", "|", "# ", "- ", "> ", "`", "```", "[", "](",
            ")", "{", "}", "\"", ":", "1", "\t", "\r", "\033]", "\u009b", "\\u001b", "@@ -", "한",
            "🙂");
    for (int round = 0; round < 3_000; round++) {
      String text =
          random
              .ints(random.nextInt(12), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      for (String tool : List.of("Read", "WebFetch")) {
        assertThat(shown(tool, text) + shown(tool, "# a\n" + text))
            .as(text)
            .doesNotContain("\033", "\u009b", "\r");
      }
    }
    assertThat(shown("Read", "--- ---")).isEqualTo("--- ---");
  }

  @Test
  @Timeout(60)
  void markdownGrowsNoFasterThanItsText() {
    for (String text :
        List.of(
            "|" + "a".repeat(200_000) + "|\n" + "|b|\n".repeat(50_000),
            "> ".repeat(100_000) + "a",
            "*a ".repeat(50_000) + " a*".repeat(50_000).substring(1))) {
      assertThat(shown("WebFetch", "# a\n" + text).length()).isLessThan(3 * text.length());
    }
  }

  @Test
  void charactersThatLeaveNoMarkAreSpelledOut() {
    assertThat(ControlCharacters.reveal("a\u3164b\udb40\udd01 ⚠\ufe0f"))
        .isEqualTo("a\\u3164b\\udb40\\udd01 ⚠\ufe0f");
  }
}
