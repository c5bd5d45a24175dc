package dev.toolhost.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.Version;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.render.OutputFormat;
import dev.toolhost.app.render.Printer;
import dev.toolhost.runtime.call.Failures;
import dev.toolhost.runtime.registry.NearMiss;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs a command line. Every failure becomes a message and an exit code here. */
public final class Cli {
  static {
    // Every value is read as text, and probing for Groovy and java.sql costs 15 ms at each start.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", ".*");
  }

  private final List<Subcommand> subcommands;
  private final Subcommand fallback;

  /** The fallback runs when no subcommand is named. */
  public Cli(List<Subcommand> subcommands, Subcommand fallback) {
    this.subcommands = subcommands;
    this.fallback = fallback;
  }

  public int run(Invocation invocation) {
    return run(invocation, null);
  }

  /**
   * Runs inside the workspace and session of a command that is already running, if one is given.
   */
  public int run(Invocation invocation, @Nullable CommandContext outer) {
    return run(invocation, outer, null);
  }

  private int run(
      Invocation invocation,
      @Nullable CommandContext outer,
      @Nullable Consumer<ToolException> failures) {
    Printer printer = new Printer(invocation, guessFormat(invocation.arguments()));
    Options options = null;
    try {
      ParseResult parsed = parse(invocation.arguments());
      options = new Options(parsed);
      printer =
          new Printer(
              invocation, options.choice("--output", OutputFormat.class).orElse(OutputFormat.TEXT));
      int exitCode = 0;
      ParseResult leaf = parsed;
      while (leaf.hasSubcommand()) {
        leaf = leaf.subcommand();
      }
      if (options.has("--help")) {
        CommandLine shown = parsed.hasSubcommand() ? leaf.commandSpec().commandLine() : model();
        printer.text(shown.getUsageMessage(CommandLine.Help.Ansi.OFF));
      } else if (options.has("--version")) {
        printer.text("toolhost " + Version.current());
      } else {
        try (CommandContext context =
            new CommandContext(this, invocation, options, printer, outer)) {
          exitCode = commandOf(parsed).run(options, context);
        }
      }
      Printer delivered = printer;
      printer = new Printer(invocation, OutputFormat.TEXT);
      delivered.requireDelivered();
      return exitCode;
    } catch (ToolException | InterruptedException | RuntimeException | OutOfMemoryError thrown) {
      ToolException failure = Failures.explain("toolhost", thrown);
      if (failures != null) {
        failures.accept(failure);
      } else {
        printer.failure(
            options == null ? "" : Objects.requireNonNullElse(options.value("--tool"), ""),
            failure);
      }
      if (failure.kind() == ErrorKind.INTERNAL && options != null && options.has("--verbose")) {
        thrown.printStackTrace(new PrintStream(invocation.err(), true, UTF_8));
      }
      return failure.kind().exitCode();
    }
  }

  /**
   * Runs a slash command in the REPL's workspace and session, whose settings no flag can change. A
   * command line that is wrong is thrown, and any later failure goes to {@code failures}.
   */
  public int runSlash(Invocation invocation, CommandContext repl, Consumer<ToolException> failures)
      throws ToolException {
    ParseResult parsed = parse(invocation.arguments());
    CommonFlags.refuseSettings(new Options(parsed), commandOf(parsed));
    return run(invocation, repl, failures);
  }

  /** The whole command line, for help, completion scripts and the manual page. */
  public CommandLine model() {
    return model(null);
  }

  private ParseResult parse(List<String> arguments) throws ToolException {
    try {
      return model(arguments).parseArgs(arguments.toArray(new String[0]));
    } catch (ParameterException e) {
      CommandSpec command = e.getCommandLine().getCommandSpec();
      String message = e.getMessage() + ".";
      if (e instanceof UnmatchedArgumentException unmatched) {
        List<String> known = new ArrayList<>(command.optionsMap().keySet());
        (command.userObject() instanceof Holder holder ? holder.command().children() : subcommands)
            .forEach(child -> known.add(child.name()));
        String word = unmatched.getUnmatched().isEmpty() ? "" : unmatched.getUnmatched().get(0);
        message = "Unexpected \"" + word + "\"." + NearMiss.hint(word, known);
      }
      throw Options.usage(message + " See: " + command.qualifiedName() + " --help");
    }
  }

  /** Keeps picocli from inspecting the command itself for annotations. */
  private record Holder(Subcommand command) {}

  /** Only the subcommands whose names occur in the arguments are defined; all, for null. */
  private CommandLine model(@Nullable List<String> arguments) {
    CommandSpec root = CommandSpec.create().interpolateVariables(false).name("toolhost");
    new Syntax(root)
        .about(
            "Runs built-in, custom and MCP tools through one permission-checked pipeline.",
            "With no command, opens the REPL.")
        .examples("toolhost run --tool Read file_path=README.md", "toolhost tools")
        .flag("--version", "Print the version.");
    complete(root, subcommands, arguments);
    return new CommandLine(root);
  }

  private static void complete(
      CommandSpec spec, List<Subcommand> children, @Nullable List<String> arguments) {
    CommonFlags.define(new Syntax(spec));
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    spec.parser()
        .expandAtFiles(false)
        .posixClusteredShortOptionsAllowed(false)
        .allowSubcommandsAsOptionParameters(true);
    spec.usageMessage()
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .longOptionsMaxWidth(26)
        .optionListHeading("%n")
        .commandListHeading("%nCommands:%n");
    for (Subcommand child : children) {
      if (arguments == null || arguments.contains(child.name())) {
        CommandSpec childSpec =
            CommandSpec.wrapWithoutInspection(new Holder(child))
                .interpolateVariables(false)
                .name(child.name());
        child.define(new Syntax(childSpec));
        boolean forHelp =
            arguments == null || arguments.contains("--help") || arguments.contains("-h");
        complete(childSpec, child.children(), forHelp ? null : arguments);
        spec.addSubcommand(child.name(), childSpec);
      }
    }
  }

  private Subcommand commandOf(ParseResult parsed) {
    Subcommand command = fallback;
    for (ParseResult level = parsed; level != null; level = level.subcommand()) {
      if (level.commandSpec().userObject() instanceof Holder holder) {
        command = holder.command();
      }
    }
    return command;
  }

  /** A script that asked for JSON gets JSON even when the rest of its command line is wrong. */
  private static OutputFormat guessFormat(List<String> arguments) {
    for (OutputFormat format : OutputFormat.values()) {
      String name = format.name().toLowerCase(Locale.ROOT);
      if (arguments.contains("--output=" + name)
          || Collections.indexOfSubList(arguments, List.of("--output", name)) >= 0) {
        return format;
      }
    }
    return OutputFormat.TEXT;
  }
}
