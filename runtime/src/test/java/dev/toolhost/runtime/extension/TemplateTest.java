package dev.toolhost.runtime.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.ToolException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
  private static final List<String> NAMES = List.of("a", "b");

  @Test
  void sectionsNestAndTakeTheirOwnLines() throws Exception {
    Template template =
        new Template("x\n  {{#a}}\n{{a}}{{^b}}!{{/b}}\n{{/a}}\ny \\{{a}} {{.Go}}", NAMES);
    assertThat(template.fill(Map.of("b", "1"))).isEqualTo("x\ny {{a}} {{.Go}}");
    assertThat(template.fill(Map.of("a", "{{b}} $1"))).isEqualTo("x\n{{b}} $1!\ny {{a}} {{.Go}}");
    assertThat(template.fill(Map.of("a", "1", "b", "2"))).isEqualTo("x\n1\ny {{a}} {{.Go}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{{c}}", "{{#a}}", "{{/a}}", "{{#a}}{{#b}}{{/a}}{{/b}}"})
  void mistakesAreFoundOnLoading(String text) {
    assertThatThrownBy(() -> new Template(text, NAMES)).isInstanceOf(ToolException.class);
  }
}
