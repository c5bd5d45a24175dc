package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Spill;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.TextInputs;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.dialog.Answers;
import dev.toolhost.app.dialog.Dialog;
import dev.toolhost.app.render.Printer;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Failures;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.runtime.registry.NearMiss;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out statements, the same way for a person and for a script. */
final class Interpreter {
  private static final int MOST_LAST_BYTES = 16 << 20;

  private final CommandContext context;
  private final Session session;
  private final Surface surface;
  private @Nullable Outcome last;
  private boolean finished;

  Interpreter(CommandContext context, Session session, Surface surface) {
    this.context = context;
    this.session = session;
    this.surface = surface;
  }

  /** Whether {@code /exit} was given. */
  boolean isFinished() {
    return finished;
  }

  /** Runs the text's statements until one fails, and gives that one's exit code. */
  int run(String text) {
    int exitCode = 0;
    for (int at = 0; at < text.length() && exitCode == 0 && !finished; ) {
      Statement statement = Statement.read(text, at);
      at = statement.end();
      try {
        exitCode = statement.words().isEmpty() ? 0 : run(statement, text);
      } catch (ToolException | InterruptedException | RuntimeException | OutOfMemoryError thrown) {
        ToolException failure = Failures.explain("toolhost", thrown);
        surface.fail(failure);
        exitCode = failure.kind().exitCode();
      }
    }
    return exitCode;
  }

  private int run(Statement statement, String text) throws ToolException, InterruptedException {
    String head = statement.head();
    if (!statement.isComplete()) {
      throw Options.usage("The input ended inside " + statement.unclosed() + ".");
    }
    if (statement.words().get(0).isObject()) {
      throw Options.usage(
          "Put a tool's name before the JSON, as in: Read {\"file_path\": \"pom.xml\"}");
    }
    if (head.startsWith("/") || List.of("help", "exit", "quit").contains(head)) {
      return run(slash(head), statement.arguments(), text);
    }
    Dialog dialog = dialog();
    dialog.showBelow(surface::footer);
    ToolCall call =
        head.startsWith("!")
            ? ToolCall.of("Bash", shellInput(head))
            : ToolCall.of(
                head, tool -> dialog.askForMissing(tool, input(tool, statement.arguments())));
    Outcome outcome = dialog.call(call, null);
    if (outcome.ok() || !outcome.result().content().isEmpty()) {
      last = outcome;
    }
    surface.report(outcome);
    return outcome.exitCode();
  }

  private static Slash slash(String head) throws ToolException {
    List<String> known = Arrays.stream(Slash.values()).map(Slash::word).toList();
    return Slash.of(head.startsWith("/") ? head : "/" + head)
        .orElseThrow(
            () ->
                Options.usage(
                    "There is no command "
                        + head
                        + "."
                        + NearMiss.hint(head, known)
                        + " See /help"));
  }

  private static ObjectNode shellInput(String typed) {
    return Json.object().put("command", typed.substring(1).strip());
  }

  private Dialog dialog() throws ToolException {
    return new Dialog(context, invocation(List.of()), new Answers(List.of()));
  }

  /** The text is the one in which the arguments have their places. */
  private int run(Slash slash, List<Statement.Word> arguments, String text)
      throws ToolException, InterruptedException {
    List<String> words = arguments.stream().map(Statement.Word::text).toList();
    Printer printer = new Printer(invocation(List.of()), context.printer().format());
    SessionCommands commands = new SessionCommands(context.workspace(), session, printer);
    if (!words.isEmpty()
        && List.of(Slash.EXIT, Slash.LAST, Slash.TASKS, Slash.RELOAD).contains(slash)) {
      throw Options.usage(slash.word() + " takes no arguments.");
    }
    switch (slash) {
      case HELP -> printer.text(Slash.help(printer.columns()));
      case EXIT -> finished = true;
      case LAST -> printer.text(wholeLast());
      case MODE -> commands.mode(words);
      case TASKS -> commands.tasks();
      case RELOAD -> commands.reload();
      case PERMISSIONS -> new RuleCommands(context.host(), session, printer).run(arguments, text);
      case EXPLAIN -> {
        return subcommand(slash, explained(arguments, text));
      }
      default -> {
        if (slash == Slash.MCP && words.isEmpty()) {
          commands.servers();
        } else if (slash == Slash.TRUST && words.isEmpty() && canOfferTrust()) {
          printer.text(dialog().offerTrust() ? "Trusted." : "Still not trusted.");
        } else {
          int exitCode = subcommand(slash, words);
          if (exitCode == 0 && slash == Slash.MCP && words.contains("login")) {
            connect(words);
          }
          return exitCode;
        }
      }
    }
    printer.requireDelivered();
    return 0;
  }

  /** A login leaves its server idle, and so without tools to complete. */
  private void connect(List<String> named) throws ToolException {
    for (ServerStatus server : context.workspace().mcp().status()) {
      if (named.contains(server.name())) {
        context.workspace().mcp().prestart(Catalog.prefixOf(server.name()));
      }
    }
  }

  private boolean canOfferTrust() throws ToolException {
    return invocation(List.of()).keyboard().isPresent()
        && !context.host().settings().trust().isTrusted();
  }

  private int subcommand(Slash slash, List<String> words) throws ToolException {
    List<String> arguments =
        new ArrayList<>(List.of("--output", context.printer().format().name(), slash.subcommand()));
    arguments.addAll(words);
    return context.cli().runSlash(invocation(arguments), context, surface::fail);
  }

  /** Turns a call as it is typed here into the options of {@code explain}. */
  private List<String> explained(List<Statement.Word> call, String text)
      throws ToolException, InterruptedException {
    List<String> words = call.stream().map(Statement.Word::text).toList();
    if (words.isEmpty()) {
      throw Options.usage("Give a call, as in: /explain Bash 'git push'");
    }
    if (words.get(0).startsWith("-")) {
      return words;
    }
    if (text.startsWith("!", call.get(0).start())) {
      return List.of(
          "--tool", "Bash", "--input", Json.text(shellInput(Statement.asTyped(call, text))));
    }
    Tool<?, ?> tool = context.host().tool(words.get(0));
    return List.of(
        "--tool", tool.name(), "--input", Json.text(input(tool, call.subList(1, call.size()))));
  }

  private ObjectNode input(Tool<?, ?> tool, List<Statement.Word> words) throws ToolException {
    return new CallWords(tool.parameters(), words).input(new TextInputs(invocation(List.of())));
  }

  private String wholeLast() throws ToolException {
    if (last == null) {
      throw Options.usage("No call has given a result yet.");
    }
    Spill spill = last.result().spill();
    if (spill == null) {
      return context.resultText().of(last);
    }
    try (InputStream saved = Files.newInputStream(spill.path())) {
      String text = new String(saved.readNBytes(MOST_LAST_BYTES), UTF_8);
      return saved.read() < 0
          ? text
          : text + "\n[Cut at 16 MiB. The rest is in " + spill.path() + "]";
    } catch (IOException e) {
      throw ToolException.cannot("read " + spill.path(), e);
    }
  }

  private Invocation invocation(List<String> arguments) {
    return surface.invocation(arguments, session.state().workingDirectory());
  }
}
