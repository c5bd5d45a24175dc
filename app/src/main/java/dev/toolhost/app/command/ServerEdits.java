package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.render.OutputFormat;
import dev.toolhost.mcp.client.ServerConfig;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Secrets;
import dev.toolhost.runtime.settings.ServerImport;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsEditor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The {@code mcp} subcommands that change settings. */
final class ServerEdits {
  /** The values of {@code --scope}. */
  private enum Where {
    LOCAL,
    PROJECT,
    USER
  }

  private ServerEdits() {}

  static void defineAdd(Syntax syntax) {
    scope(syntax, "Where to save it. Default: local, which is this project and stays out of git.")
        .about("Add a server: a command to run, or a URL.")
        .word("NAME", true, "Letters, digits, - and _.")
        .words("-- COMMAND", "The command and its arguments.")
        .option("--url", "URL", "A remote server.")
        .choice(
            "--type",
            List.of("http", "sse"),
            "The remote server's transport. Default: found by trying.")
        .repeatable("--env", "KEY=VALUE", "A variable for the command.")
        .repeatable("--header", "'NAME: VALUE'", "A header for the remote server.")
        .examples(
            "toolhost mcp add memory -- npx -y @modelcontextprotocol/server-memory",
            "toolhost mcp add docs --scope user --url https://example.com/mcp");
  }

  static int add(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String name = options.words().get(0);
    List<String> command = options.words().subList(1, options.words().size());
    String url = options.value("--url");
    if ((url == null) == command.isEmpty()) {
      throw Options.usage("Give either --url URL, or -- and then the command.");
    }
    for (String misplaced : url == null ? List.of("--type", "--header") : List.of("--env")) {
      if (options.has(misplaced)) {
        throw Options.usage(
            misplaced + (url == null ? " goes with --url." : " goes with a command."));
      }
    }
    ObjectNode entry =
        Json.object().put("type", options.value("--type")).put("url", url).removeNulls();
    if (url == null) {
      ArrayNode arguments = entry.put("command", command.get(0)).putArray("args");
      command.subList(1, command.size()).forEach(arguments::add);
    }
    addPairs(entry, "env", options, "--env", '=');
    addPairs(entry, "headers", options, "--header", ':');
    Settings settings = context.host().settings();
    if (!Json.text(entry).contains("${")) {
      requireUsable(name, entry, settings);
    }
    Path file = editor(context).addServer(scope(options).orElse(Scope.LOCAL), name, entry);
    return saved(context, "Added " + name + " to ", Set.of(file));
  }

  static void defineRemove(Syntax syntax) {
    scope(syntax, "Where to remove it from. Default: the highest rank that has it.")
        .about("Remove a server.")
        .word("NAME", true, "The server.")
        .examples("toolhost mcp remove memory");
  }

  static int remove(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String name = options.words().get(0);
    return saved(
        context,
        "Removed " + name + " from ",
        Set.of(editor(context).removeServer(scope(options).orElse(null), name)));
  }

  static void defineImport(Syntax syntax) {
    scope(
            syntax,
            "Where to save them. Default: local for a project's servers, and user for the rest.")
        .about("Show another program's servers, then copy them.")
        .word("FROM", true, "claude, claude-desktop, cursor, vscode, or a file.")
        .flag("--dry-run", "Only show them.")
        .examples("toolhost mcp import claude --dry-run");
  }

  static int importFrom(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Scope scope = scope(options).orElse(null);
    ServerImport found = ServerImport.find(options.words().get(0), context.host().settings());
    found.skipped().forEach(reason -> context.printer().notice("Skipped " + reason));
    ObjectNode data = Json.object();
    ArrayNode servers = data.putArray("servers");
    StringBuilder preview = new StringBuilder();
    for (ServerImport.Server server : found.servers()) {
      ObjectNode row =
          servers.addObject().put("name", server.name()).put("from", server.file().toString());
      server
          .notes()
          .forEach(
              row.<ObjectNode>set("entry", Secrets.mask(server.entry())).putArray("notes")::add);
      preview.append(server).append('\n');
      server.notes().forEach(note -> preview.append("  ").append(note).append('\n'));
    }
    if (found.servers().isEmpty() || options.has("--dry-run")) {
      context.printer().answer(data, () -> preview + "Nothing was copied.");
      return 0;
    }
    if (context.printer().format() == OutputFormat.TEXT) {
      context.printer().text(preview.toString());
    }
    return saved(context, data, "Copied to ", found.copy(editor(context), scope));
  }

  private static void requireUsable(String name, ObjectNode entry, Settings settings)
      throws ToolException {
    try {
      ServerConfig.parse(
          name, entry, new ServerConfig.Defaults(settings.projectRoot(), List.of(), Map.of()));
    } catch (ToolException e) {
      throw Options.usage(e.getMessage());
    }
  }

  private static void addPairs(
      ObjectNode entry, String key, Options options, String option, char separator)
      throws ToolException {
    for (String pair : options.values(option)) {
      int at = pair.indexOf(separator);
      if (at <= 0) {
        throw Options.usage(option + " takes a name, then " + separator + " and a value.");
      }
      String value = pair.substring(at + 1);
      entry
          .withObjectProperty(key)
          .put(pair.substring(0, at).strip(), separator == ':' ? value.strip() : value);
    }
  }

  private static int saved(CommandContext context, String action, Set<Path> files)
      throws ToolException {
    return saved(context, Json.object(), action, files);
  }

  private static int saved(CommandContext context, ObjectNode data, String action, Set<Path> files)
      throws ToolException {
    List<String> names = files.stream().map(Path::toString).toList();
    names.forEach(data.put("ok", true).putArray("files")::add);
    context.printer().answer(data, () -> action + String.join(" and ", names) + ".");
    // Reports whatever is now wrong, such as an unset variable or a project that needs trust.
    context.host().configuration().reload();
    return 0;
  }

  private static Syntax scope(Syntax syntax, String description) {
    return syntax.choice("--scope", List.of("local", "project", "user"), description);
  }

  private static Optional<Scope> scope(Options options) throws ToolException {
    return options.choice("--scope", Where.class).map(where -> Scope.valueOf(where.name()));
  }

  private static SettingsEditor editor(CommandContext context) throws ToolException {
    return new SettingsEditor(context.host().settings(), context.host().files());
  }
}
