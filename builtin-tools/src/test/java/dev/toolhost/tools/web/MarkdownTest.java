package dev.toolhost.tools.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTest {
  private static String convert(String html) {
    return Markdown.of(Jsoup.parse(html, "https://example.com/docs/"));
  }

  @Test
  void convertsAPage() {
    String html =
        """
        <title>Guide</title><style>p{}</style><script>alert(1)</script>
        <h2><a href="#x"></a>Set   up</h2>
        <p>Run <code>a `b`</code>,<b> then </b><a href="../next">go &amp; <i>see</i></a>.<br>Bye<b></b>
        <ul><li><p>one</p><ol start=3><li>x<li>y</ol><li>two</ul>
        <blockquote><p>a<p>b</blockquote>
        <pre><code class="language-java">if (a &lt; b) {

          c();
        }</code></pre>
        <table><tr><th>k<th>v<tr><td>a|b<td><p>c<p>d</table>
        <img src="i.png" alt="pic"> <img src="data:image/png;base64,AAAA" alt="inline">
        """;
    assertThat(convert(html))
        .isEqualTo(
            """
            Title: Guide

            ## Set up

            Run `` a `b` ``, **then** [go & *see*](https://example.com/next).
            Bye

            - one

              3. x
              4. y
            - two

            > a
            >
            > b

            ```java
            if (a < b) {

              c();
            }
            ```

            | k | v |
            | --- | --- |
            | a\\|b | c d |

            ![pic](https://example.com/docs/i.png) inline""");
  }

  @ParameterizedTest
  @ValueSource(strings = {"<div>", "<ul>", "<blockquote>", "<table><tr><td>", "<ul><li>"})
  void deepNestingKeepsItsText(String opening) {
    assertThat(convert(opening.repeat(3000) + "marigold"))
        .contains("marigold")
        .hasSizeLessThan(1000);
  }

  @Test
  void cellsBesideAMergedOneStayInTheirColumns() {
    String html =
        "<table><thead><tr><th rowspan=9>a<th>b<th>c<tbody>"
            + "<tr><td rowspan=2 colspan=2>x<td>1<tr><td>2<tr><td>y<td>z<td>3</table>";
    assertThat(convert(html))
        .isEqualTo("| a | b | c |\n| --- | --- | --- |\n| x | | 1 |\n| | | 2 |\n| y | z | 3 |");
    assertThat(convert("<table><tr>" + "<td colspan=99>".repeat(1000))).hasSizeLessThan(20_000);
  }

  @Test
  void anInterruptEndsTheConversion() {
    Document page = Jsoup.parse("<p>a");
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> Markdown.of(page)).isInstanceOf(CancellationException.class);
    } finally {
      Thread.interrupted();
    }
  }

  @Test
  void generatedPagesLoseNoWord() {
    String[] tags =
        "p div b i a ul ol li pre code table tr td th caption blockquote h2 br sup button"
            .split(" ");
    Random random = new Random(3);
    for (int round = 0; round < 3000; round++) {
      StringBuilder html = new StringBuilder();
      List<String> words = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        html.append(random.nextInt(4) == 0 ? "</" : "<");
        html.append(tags[random.nextInt(tags.length)]).append(" href=x>");
        if (random.nextBoolean()) {
          words.add("w" + i + "w");
          html.append(words.get(words.size() - 1));
        }
      }
      String markdown = convert(html.toString());
      assertThat(words).as("%s", html).allMatch(markdown::contains);
    }
  }

  @Test
  void layoutTableIsNotRows() {
    assertThat(convert("<table><tr><td><h1>A</h1><td><pre>b\nc</pre></table>"))
        .isEqualTo("# A\n\n```\nb\nc\n```");
  }

  @Test
  void keepsApartWhatThePageShowsApart() {
    assertThat(Markdown.of(Jsoup.parse("<pre><div>a</div><div>b<br></div><div>c</div></pre>")))
        .isEqualTo("```\na\nb\nc\n```");
    assertThat(Markdown.of(Jsoup.parse("x<code> a </code>y"))).isEqualTo("x `a` y");
    assertThat(Markdown.of(Jsoup.parse("<details><summary>S</summary>D</details>")))
        .isEqualTo("S\nD");
    assertThat(Markdown.of(Jsoup.parse("<button>A</button><button>B</button>"))).isEqualTo("A B");
  }

  @Test
  void aListKeepsItsOrderLinksAndNumbersHoweverItIsWrapped() {
    assertThat(convert("<ul>first <a href=x>a</a><li>b</li>last<div><li>c<li>d</div></ul>"))
        .isEqualTo("first [a](https://example.com/docs/x)\n- b\nlast\n- c\n- d");
    assertThat(convert("<ol><li value=5>a</li><ul><li>b</ul><br><li>c</ol>"))
        .isEqualTo("5. a\n  - b\n6. c");
  }
}
