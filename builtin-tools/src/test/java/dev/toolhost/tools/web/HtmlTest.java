package dev.toolhost.tools.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HtmlTest {
  private static Html parse(String html, Charset charset) throws IOException {
    byte[] bytes = html.getBytes(charset);
    return Html.parse(bytes, bytes.length, null, URI.create("http://localhost/"));
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, ''", "UTF-8, \uFEFF", "UTF-16LE, \uFEFF", "EUC-KR, <meta charset=euc-kr>"})
  void readsALongPageInTheCharsetThatItsStartGives(Charset charset, String start)
      throws IOException {
    String text = "한글".repeat(10_000);
    Html page = parse(start + "<p>" + text, charset);

    assertThat(page.isCut()).isFalse();
    assertThat(page.document().wholeText()).isEqualTo(text);
  }

  @Test
  void countsTheCopiesOfUnclosedTags() throws IOException {
    Html page = parse("<p><b><i><u><s><em><tt><big><small>" + "<p>x".repeat(60_000), UTF_8);

    assertThat(page.isCut()).isTrue();
    assertThat(page.document().select("p").size()).isBetween(40_000, 50_000);
  }

  @Test
  void countsTheCopiesOfTheirAttributes() throws IOException {
    String attributes = IntStream.range(0, 480).mapToObj(i -> " a" + i).collect(joining());
    Html page = parse("<p><b" + attributes + ">" + "<p>x".repeat(20_000), UTF_8);

    assertThat(page.isCut()).isTrue();
    assertThat(page.document().select("p").size()).isBetween(10_000, 15_000);
  }

  @Test
  void countsEndTags() throws IOException {
    Html page = parse("x</y>".repeat(Html.MAX_TAGS + 9), UTF_8);

    assertThat(page.isCut()).isTrue();
    assertThat(page.document().text().length()).isEqualTo(Html.MAX_TAGS + 1);
  }
}
