package dev.toolhost.tools.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.ToolException;
import java.net.URI;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlsTest {
  @ParameterizedTest
  @CsvSource({
    "HTTP://Example.COM, http://example.com/",
    "https://bücher.example/ü b?q=[1]|%20%#top, https://xn--bcher-kva.example/%C3%BC%20b?q=%5B1%5D%7C%20%25",
    "http://[::1]:81?x, http://[::1]:81/?x"
  })
  void givesOneForm(String written, String expected) throws ToolException {
    assertThat(Urls.parse(written)).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "example.com",
        "file:///a",
        "ftp://example.com/",
        "http://a@example.com/",
        "http:///x",
        "http://[::1%25none]/",
        "http://a\\b/",
        "http://example.com:99999/"
      })
  void refusesWhatCannotBeFetched(String written) {
    assertThatThrownBy(() -> Urls.parse(written)).isInstanceOf(ToolException.class);
  }

  @Test
  void namesAnUnderscoreAsTheCause() {
    assertThatThrownBy(() -> Urls.parse("http://my_app:8080/")).hasMessageContaining("underscore");
  }

  @Test
  void generatedTextIsRefusedOrGivesAFormThatIsItsOwn() throws ToolException {
    String[] pieces = "a B . / / ? # % %41 : 80 @ [ ] ::1 \\ é - .. \t".split(" ");
    Random random = new Random(9);
    int accepted = 0;
    for (int round = 0; round < 10_000; round++) {
      StringBuilder text = new StringBuilder(random.nextBoolean() ? "http://" : "https://a");
      random.ints(random.nextInt(8), 0, pieces.length).forEach(i -> text.append(pieces[i]));
      URI url;
      try {
        url = Urls.parse(text.toString());
      } catch (ToolException refused) {
        continue;
      }
      accepted++;
      assertThat(url.getHost()).as("%s", text).matches("[a-z0-9.-]+|\\[[0-9a-f:]+]");
      assertThat(Urls.parse(url.toString())).as("%s", text).isEqualTo(url);
    }
    assertThat(accepted).isGreaterThan(1000);
  }

  @ParameterizedTest
  @CsvSource({
    "../c, https://example.com/c",
    "?p=2, https://example.com/a/b?p=2",
    "//example.org/x y, https://example.org/x%20y"
  })
  void followsRelativeLocations(String location, String expected) throws ToolException {
    assertThat(Urls.follow(URI.create("https://example.com/a/b?p=1"), location))
        .hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "'', true",
    "*, false",
    "'a.org, .example.com', false",
    "example.com, false",
    "ample.com, true",
    "example.com:443, false",
    "example.com:80, true"
  })
  void noProxyExemptsWholeDomains(String noProxy, boolean proxied) throws ToolException {
    Map<String, String> environment = Map.of("HTTPS_PROXY", "proxy:3128", "no_proxy", noProxy);
    assertThat(Proxies.choose(URI.create("https://docs.example.com/"), environment))
        .isEqualTo(proxied ? URI.create("http://proxy:3128") : null);
  }
}
