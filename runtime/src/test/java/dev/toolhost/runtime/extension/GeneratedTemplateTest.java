package dev.toolhost.runtime.extension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.ToolException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GeneratedTemplateTest {
  private static final List<String> NAMES = List.of("a", "b", "이름");
  private static final List<String> FRAGMENTS =
      List.of(
          "{{", "}}", "{{a}}", "{{#b}}", "{{^b}}", "{{/b}}", "{{z}}", "\\", "$1", "\n", " ", "🙂");

  private final Random random = new Random(3);

  @Test
  void fillsNestedSectionsAndNeverReadsAValueAsATemplate() throws ToolException {
    for (int run = 0; run < 1000; run++) {
      Map<String, String> values = new HashMap<>();
      NAMES.forEach(name -> values.put(name, random.nextBoolean() ? "" : junk()));
      StringBuilder template = new StringBuilder();
      String expected = generate(template, values, 3);
      assertThat(new Template(template.toString(), NAMES).fill(values))
          .as("%s with %s", template, values)
          .isEqualTo(expected);
    }
  }

  @Test
  void anyTextFillsOrIsRefusedByNamingATag() {
    int filled = 0;
    for (int run = 0; run < 5000; run++) {
      try {
        new Template(junk(), NAMES).fill(Map.of("a", "x"));
        filled++;
      } catch (ToolException refused) {
        assertThat(refused.getMessage()).contains("{{", "}}");
      }
    }
    assertThat(filled).isBetween(500, 4500);
  }

  /** Appends to the template, and gives what that part must become. */
  private String generate(StringBuilder template, Map<String, String> values, int depth) {
    StringBuilder expected = new StringBuilder();
    for (int parts = random.nextInt(4); parts > 0; parts--) {
      String name = NAMES.get(random.nextInt(NAMES.size()));
      int kind = random.nextInt(depth == 0 ? 2 : 4);
      if (kind == 0) {
        template.append("x \\{{").append(name).append("}}");
        expected.append("x {{").append(name).append("}}");
      } else if (kind == 1) {
        template.append("{{ ").append(name).append(" }}");
        expected.append(values.get(name));
      } else {
        template.append(kind == 2 ? "{{#" : "{{^").append(name).append("}}");
        String inside = generate(template, values, depth - 1);
        template.append("{{/").append(name).append("}}");
        expected.append(values.get(name).isEmpty() == (kind == 3) ? inside : "");
      }
    }
    return expected.toString();
  }

  private String junk() {
    return random
        .ints(random.nextInt(8), 0, FRAGMENTS.size())
        .mapToObj(FRAGMENTS::get)
        .collect(Collectors.joining());
  }
}
