package dev.toolhost.app.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteTest {
  @ParameterizedTest
  @CsvSource({"LocalHost, localhost, -1", "tool_box:80, tool_box, 80", "[::1]:8765, [::1], 8765"})
  void readsAHostAndPort(String text, String host, int port) {
    assertThat(Site.parse(text)).isEqualTo(new Site(host, port));
    assertThat(Site.ofUrl("app://" + text + "/path")).isEqualTo(new Site(host, port));
  }

  @Test
  void generatedTextIsReadOnlyIfItIsJustAHostAndPort() {
    List<String> pieces =
        List.of(
            "localhost",
            "a_b",
            "[::1]",
            ".",
            ":",
            "80",
            "@",
            "/",
            "?",
            "#",
            "\\",
            " ",
            "%41",
            "[",
            "é");
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 5_000; i++) {
      String text =
          random
              .ints(random.nextInt(6), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      Site site = Site.parse(text);
      if (site != null) {
        read++;
        assertThat(text)
            .matches(Pattern.quote(site.host()) + "(:[0-9]*)?")
            .doesNotContain("@", "/");
      }
    }
    assertThat(read).isGreaterThan(100);
  }
}
