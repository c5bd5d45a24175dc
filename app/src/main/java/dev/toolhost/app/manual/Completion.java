package dev.toolhost.app.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.runtime.shell.ShellQuote;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * A shell's completion script. Each is a fixed template and one {@code case} branch for each
 * command, which lists its subcommands, its options, and what follows each option. picocli's own
 * generator writes only for bash, and cannot offer tool names.
 */
public enum Completion {
  BASH,
  ZSH;

  public String script(CommandLine model) {
    String branches = Page.all(model).stream().map(this::branch).collect(Collectors.joining());
    return template().replace("    # COMMANDS\n", branches);
  }

  String shell() {
    return name().toLowerCase(Locale.ROOT);
  }

  private String branch(Page page) {
    List<String> commands = new ArrayList<>();
    page.children().forEach(child -> commands.add(entry(child.spec().name(), child.summary())));
    List<String> options = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (OptionSpec option : page.spec().options()) {
      options.add(entry(option.longestName(), String.join(" ", option.description())));
      if (option.arity().max() > 0) {
        List<String> choices = Page.choices(option);
        String offered = choices.isEmpty() ? option.paramLabel() : ": " + String.join(" ", choices);
        values.add(ShellQuote.of(option.longestName() + "=" + offered));
      }
    }
    return "    "
        + ShellQuote.of(page.path())
        + ")\n"
        + array("subcommands", commands)
        + array("flags", options)
        + array("values", values)
        + "      ;;\n";
  }

  private String entry(String word, String description) {
    return ShellQuote.of(this == ZSH ? word + ":" + description : word);
  }

  private static String array(String name, List<String> items) {
    return "      " + name + "=(" + String.join(" ", items) + ")\n";
  }

  private String template() {
    try (InputStream in = Completion.class.getResourceAsStream("completion." + shell())) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
