package dev.toolhost.app.cli;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Declares a command to picocli without annotations, which cost reflection at every start. */
public final class Syntax {
  private final CommandSpec spec;
  private int positions;

  Syntax(CommandSpec spec) {
    this.spec = spec;
  }

  /** The first line is what the list of commands shows. */
  public Syntax about(String... lines) {
    spec.usageMessage().description(lines);
    return this;
  }

  public Syntax examples(String... commandLines) {
    spec.usageMessage().footerHeading("%nExamples:%n");
    spec.usageMessage().footer(("  " + String.join("%n  ", commandLines)));
    return this;
  }

  public Syntax flag(String name, String description) {
    spec.addOption(OptionSpec.builder(name).type(boolean.class).description(description).build());
    return this;
  }

  public Syntax option(String name, String label, String description) {
    spec.addOption(valued(name, label, description).type(String.class).build());
    return this;
  }

  public Syntax choice(String name, List<String> choices, String description) {
    spec.addOption(
        valued(name, String.join("|", choices), description)
            .type(String.class)
            .completionCandidates(choices)
            .build());
    return this;
  }

  public Syntax repeatable(String name, String label, String description) {
    spec.addOption(
        valued(name, label, description).type(List.class).auxiliaryTypes(String.class).build());
    return this;
  }

  /** The next positional word. */
  public Syntax word(String label, boolean required, String description) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index(Integer.toString(positions++))
            .arity(required ? "1" : "0..1")
            .required(required)
            .paramLabel(label)
            .type(String.class)
            .description(description)
            .build());
    return this;
  }

  /** All remaining words. */
  public Syntax words(String label, String description) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index(positions + "..*")
            .arity("0..*")
            .paramLabel(label)
            .type(List.class)
            .auxiliaryTypes(String.class)
            .description(description)
            .build());
    return this;
  }

  /** A tool's arguments, whose keys may start with a dash, as Grep's {@code -i=true} does. */
  public Syntax toolArguments() {
    spec.parser().unmatchedOptionsArePositionalParams(true);
    return words(
        "key=value",
        "Typed by the tool's schema. key:=JSON is raw JSON, and key@=FILE a file's text.");
  }

  private static OptionSpec.Builder valued(String name, String label, String description) {
    return OptionSpec.builder(name).arity("1").paramLabel(label).description(description);
  }
}
