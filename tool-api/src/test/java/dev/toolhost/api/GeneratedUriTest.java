package dev.toolhost.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GeneratedUriTest {
  private final Random random = new Random(11);

  @Test
  void expandedValuesAreReadBack() {
    for (int run = 0; run < 500; run++) {
      StringBuilder template = new StringBuilder("demo://host");
      StringBuilder uri = new StringBuilder(template);
      Map<String, String> values = new HashMap<>();
      int count = 1 + random.nextInt(5);
      for (int i = 0; i < count; i++) {
        String name = "v" + i;
        String value =
            "x" + text("a", "雪", "🙂", " ", "/", "?", "#", "&", "=", "%", "+", ",", "{v0}");
        List<String> forms = List.of("/p/{@}|/p/", "/q{/@}|/q/", "/r{;@}|/r;@=", "/s{?@}|/s?@=");
        String[] form =
            forms.get(random.nextInt(i == count - 1 ? 4 : 3)).replace("@", name).split("\\|");
        template.append(form[0]);
        uri.append(form[1]).append(URLEncoder.encode(value, UTF_8).replace("+", "%20"));
        values.put(name, value);
      }
      assertThat(new UriTemplate(template.toString()).match(uri.toString()))
          .as("%s on %s", template, uri)
          .contains(values);
    }
  }

  @Test
  void anyTextIsATemplateAndSetsOnlyItsOwnVariables() {
    int matched = 0;
    for (int run = 0; run < 20_000; run++) {
      UriTemplate template =
          new UriTemplate(
              text("{", "}", "{a}", "{+b}", "{?a,c}", "{;", "/", ",", "*", ":", "&", "a"));
      Optional<Map<String, String>> values =
          template.match(text("a", "/", "?", "=", "&", ";", ",", "%", "%zz", "#", "z="));
      if (values.isPresent()) {
        matched++;
        assertThat(values.get().keySet()).isSubsetOf(template.variables());
      }
    }
    assertThat(matched).isGreaterThan(100);
  }

  private String text(String... parts) {
    return random
        .ints(random.nextInt(7), 0, parts.length)
        .mapToObj(i -> parts[i])
        .collect(Collectors.joining());
  }
}
