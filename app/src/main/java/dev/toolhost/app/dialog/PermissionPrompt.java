package dev.toolhost.app.dialog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.Width;
import dev.toolhost.runtime.call.Approver;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shows what a call will do, and takes one key for the answer. */
record PermissionPrompt(Keyboard keyboard, Palette palette) {
  private static final int LONGEST_REASON = 400;

  Approver.Answer ask(Approver.Request request) throws ToolException, InterruptedException {
    Tool<?, ?> tool = request.tool();
    Card card = new Card(keyboard.size(), palette);
    card.heading(
        tool.name()
            + tool.origin().map(origin -> ", of server \"" + origin.server() + "\",").orElse("")
            + " needs your approval");
    card.quote(request.preview() != null ? request.preview() : arguments(request));
    for (Access access : request.accesses()) {
      describe(access).ifPresent(card::note);
    }
    if (tool.origin().isPresent()) {
      addHints(tool, card);
    }
    card.aside(Width.cut(request.verdict().reason(), LONGEST_REASON));
    card.option('y', "yes, once");
    List<String> rules = request.verdict().suggestedRules();
    if (!rules.isEmpty()) {
      card.option('s', "this session: like always, but not saved");
      card.option(
          'a',
          "always: save the "
              + (rules.size() == 1 ? "rule " : "rules ")
              + String.join(" and ", rules));
    }
    char key =
        card.option('n', "no")
            .choose(keyboard, "Allow?")
            .orElseThrow(() -> new ToolException(ErrorKind.CANCELLED, "The call was cancelled."));
    return switch (key) {
      case 'y' -> Approver.Answer.ONCE;
      case 's' -> Approver.Answer.SESSION;
      case 'a' -> Approver.Answer.ALWAYS;
      default -> Approver.Answer.NO;
    };
  }

  /** A script as it is, and other arguments as JSON, in which one cannot pass for two. */
  private static String arguments(Approver.Request request) {
    List<String> scripts = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (Access access : request.accesses()) {
      if (access instanceof Access.Shell shell) {
        scripts.add(shell.script());
        lines.add("$ " + shell.script().replace("\n", "\n  "));
      }
    }
    for (Map.Entry<String, JsonNode> argument : request.input().properties()) {
      JsonNode value = argument.getValue();
      if (!value.isTextual() || !scripts.contains(value.asText())) {
        lines.add(ControlCharacters.oneLine(argument.getKey()) + ": " + Json.pretty(value));
      }
    }
    return lines.isEmpty() ? "(no arguments)" : String.join("\n", lines);
  }

  private static Optional<String> describe(Access access) {
    if (access instanceof Access.Write write) {
      return Optional.of("Writes " + withTarget(write.path()));
    }
    if (access instanceof Access.Read read) {
      return Optional.of("Reads " + withTarget(read.path()));
    }
    if (access instanceof Access.Shell shell) {
      return Optional.of("Runs in " + shell.directory());
    }
    if (access instanceof Access.ServerResource resource) {
      return Optional.of("Reads " + resource.uri() + " from server \"" + resource.server() + "\"");
    }
    return access instanceof Access.Fetch fetch
        ? Optional.of("Fetches " + fetch.url().toASCIIString())
        : Optional.empty();
  }

  private static String withTarget(Path path) {
    Path real = RealPath.of(path);
    return real.equals(path) ? path.toString() : path + ", which leads to " + real;
  }

  private static void addHints(Tool<?, ?> tool, Card card) {
    if (Hint.DESTRUCTIVE.isClaimedBy(tool)) {
      card.warning("Destructive: the server says that it may delete or overwrite data.");
    } else if (Hint.READ_ONLY.isClaimedBy(tool)) {
      card.aside("The server says that it only reads. toolhost cannot check that.");
    } else if (!tool.metadata().path("annotations").has("destructiveHint")) {
      card.warning("The server does not say whether it is destructive.");
    }
    if (Hint.OPEN_WORLD.isClaimedBy(tool)) {
      card.warning("Open world: the server says that it reaches outside systems.");
    }
  }
}
