package dev.toolhost.tools.web;

import static org.assertj.core.api.Assertions.assertThat;

import org.jsoup.Jsoup;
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
}
