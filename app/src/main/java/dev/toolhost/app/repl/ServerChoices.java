package dev.toolhost.app.repl;

import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Prompts;
import dev.toolhost.app.workspace.Resources;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The completions that only servers know: resources, prompts, and values for their variables. */
record ServerChoices(Catalog catalog) {
  private static final Pattern VARIABLE = Pattern.compile("\\{\\+?(\\w+)}");

  List<Choice> resources(String typed) {
    return catalog.ask(
        () -> {
          List<Choice> choices = new ArrayList<>();
          Resources resources = catalog.workspace().resources();
          for (ResourceSource.Entry entry : resources.list(false).items()) {
            String uri = entry.definition().path("uri").asText();
            if (uri.contains(typed)) {
              choices.add(Choice.of(uri, entry.definition().path("name").asText()));
            }
          }
          for (ResourceSource.Entry entry : resources.list(true).items()) {
            choices.addAll(
                template(resources, entry.definition().path("uriTemplate").asText(), typed));
          }
          return choices;
        });
  }

  /** Follows the typed text along a template, to the fixed part or the variable that it ends in. */
  private static List<Choice> template(Resources resources, String template, String typed)
      throws ToolException, InterruptedException {
    String[] fixed = VARIABLE.split(template, -1);
    String lead = fixed[0].split("\\{", -1)[0];
    if (!typed.startsWith(fixed[0])) {
      return lead.contains(typed)
          ? List.of(new Choice(lead, template, "template", false))
          : List.of();
    }
    Map<String, String> known = new LinkedHashMap<>();
    Matcher variable = VARIABLE.matcher(template);
    int at = fixed[0].length();
    for (int part = 1; variable.find(); part++) {
      int end = fixed[part].isEmpty() ? -1 : typed.indexOf(fixed[part], at);
      if (end < 0) {
        List<Choice> choices = new ArrayList<>();
        for (String value :
            resources.complete(template, variable.group(1), typed.substring(at), known)) {
          choices.add(
              new Choice(
                  typed.substring(0, at) + value + fixed[part],
                  value,
                  "",
                  part == fixed.length - 1));
        }
        return choices;
      }
      known.put(variable.group(1), typed.substring(at, end));
      at = end + fixed[part].length();
    }
    return List.of();
  }

  List<Choice> prompts(String typed) {
    return catalog.ask(() -> catalog.workspace().prompts().list().items()).stream()
        .map(
            prompt ->
                Choice.of(Prompts.nameOf(prompt), prompt.definition().path("description").asText()))
        .filter(choice -> McpOrigin.normalize(choice.word()).contains(McpOrigin.normalize(typed)))
        .toList();
  }

  List<Choice> promptValues(
      PromptSource.Prompt prompt, CallWords earlier, String argument, String typed) {
    Map<String, String> known = new LinkedHashMap<>();
    List<String> names = earlier.filled(Set.of());
    for (int i = 0; i < names.size(); i++) {
      Statement.Word word = earlier.words().get(i);
      known.put(
          names.get(i),
          word.text()
              .substring(earlier.keyOf(word).isPresent() ? word.text().indexOf('=') + 1 : 0));
    }
    return catalog
        .ask(
            () ->
                catalog
                    .workspace()
                    .prompts()
                    .complete(Prompts.nameOf(prompt), argument, typed, known))
        .stream()
        .map(value -> Choice.of(value, ""))
        .toList();
  }
}
