package dev.toolhost.app.manual;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** One command or subcommand, as the generators see it. */
record Page(CommandSpec spec) {
  /** The command and everything below it, parents first. */
  static List<Page> all(CommandLine command) {
    List<Page> pages = new ArrayList<>(List.of(new Page(command.getCommandSpec())));
    command.getSubcommands().values().forEach(child -> pages.addAll(all(child)));
    return pages;
  }

  /** Such as {@code toolhost mcp add}. */
  String path() {
    return spec.qualifiedName();
  }

  List<Page> children() {
    return spec.subcommands().values().stream()
        .map(child -> new Page(child.getCommandSpec()))
        .toList();
  }

  String summary() {
    return spec.usageMessage().description()[0];
  }

  /** The fixed words that an option takes, if it has any. */
  static List<String> choices(OptionSpec option) {
    List<String> choices = new ArrayList<>();
    if (option.completionCandidates() != null) {
      option.completionCandidates().forEach(choices::add);
    }
    return choices;
  }
}
