package dev.toolhost.app.repl;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.Tool;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.command.McpCommand;
import dev.toolhost.app.command.PromptsCommand;
import dev.toolhost.app.command.ResourcesCommand;
import dev.toolhost.app.workspace.PromptCall;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.file.FolderEntries;
import dev.toolhost.runtime.registry.SchemaView;
import dev.toolhost.runtime.settings.PermissionMode;
import dev.toolhost.runtime.settings.SettingsRequest;
import dev.toolhost.tools.bash.BackgroundTasks;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Works out what may come next in a statement. */
record Completions(Catalog catalog, Session session) {
  private static final Pattern PATH_NAME =
      Pattern.compile("(?i)path|file|dir|folder|database|source|destination");

  /** Gives values for a parameter, from what has been typed of one. */
  @FunctionalInterface
  private interface Values {
    List<Choice> of(String parameter, String typed);
  }

  /** The last word is the one being typed, and may be empty. */
  List<Choice> of(List<Statement.Word> words) {
    String head = words.get(0).text();
    String typed = words.get(words.size() - 1).text();
    if (head.startsWith("!")) {
      String path = Statement.unescapeForShell(typed);
      return words.size() == 1 ? Choice.after("!", paths(path.substring(1))) : paths(path);
    }
    if (words.size() == 1) {
      return head.startsWith("/")
          ? Choice.startingWith(
              head,
              Arrays.stream(Slash.values()).map(slash -> Choice.of(slash.word(), slash.about())))
          : tools(head);
    }
    List<Statement.Word> rest = words.subList(1, words.size());
    Optional<Slash> slash = Slash.of(head);
    if (slash.isPresent()) {
      return slashArguments(slash.get(), rest);
    }
    return catalog
        .tool(head)
        .map(tool -> arguments(tool.parameters(), rest, (name, start) -> values(tool, name, start)))
        .orElse(List.of());
  }

  /** Any part of a name matches, unless a name starts with exactly what was typed. */
  private List<Choice> tools(String typed) {
    String plain = McpOrigin.normalize(typed);
    String folded = plain.toLowerCase(Locale.ROOT);
    List<Tool<?, ?>> found =
        catalog.tools().stream()
            .filter(
                tool -> McpOrigin.normalize(tool.name()).toLowerCase(Locale.ROOT).contains(folded))
            .toList();
    List<Tool<?, ?>> starting =
        found.stream().filter(tool -> tool.name().startsWith(plain)).toList();
    return (starting.isEmpty() ? found : starting)
        .stream().map(tool -> Choice.of(tool.name(), tool.description())).toList();
  }

  private List<Choice> arguments(JsonNode parameters, List<Statement.Word> words, Values values) {
    CallWords call = new CallWords(parameters, words);
    Statement.Word word = words.get(words.size() - 1);
    List<String> filled = call.filled(Set.of());
    String parameter = filled.get(filled.size() - 1);
    int valueStart = word.text().indexOf('=') + 1;
    if (valueStart > 0 && call.keyOf(word).isPresent()) {
      String key = word.text().substring(0, valueStart);
      String value = word.text().substring(valueStart);
      return Choice.after(key, key.endsWith("@=") ? paths(value) : values.of(parameter, value));
    }
    SchemaView schema = SchemaView.of(parameters);
    List<String> given = filled.subList(0, filled.size() - 1);
    List<Choice> choices =
        new ArrayList<>(
            Choice.startingWith(
                word.text(),
                schema.propertyNames().stream()
                    .filter(name -> !given.contains(name))
                    .map(
                        name ->
                            new Choice(name + "=", name + "=", Hints.about(schema, name), false))));
    if (!word.text().isEmpty() && !parameter.isEmpty()) {
      choices.addAll(values.of(parameter, word.text()));
    }
    return choices;
  }

  private List<Choice> values(Tool<?, ?> tool, String parameter, String typed) {
    SchemaView schema = SchemaView.of(tool.parameters()).property(parameter);
    List<JsonNode> choices = (schema.types().contains("array") ? schema.items() : schema).choices();
    if (!choices.isEmpty()) {
      return Choice.among(typed, choices.stream().map(JsonNode::asText).toList());
    }
    if (schema.types().contains("boolean")) {
      return Choice.among(typed, List.of("true", "false"));
    }
    return switch (parameter) {
      case "uri" -> new ServerChoices(catalog).resources(typed);
      case "server" -> servers(typed);
      case "task_id" ->
          Choice.startingWith(
              typed,
              BackgroundTasks.of(session.state()).list().stream()
                  .map(task -> Choice.of(task.id(), task.command())));
      default ->
          PATH_NAME.matcher(parameter).find() || typed.contains("/") ? paths(typed) : List.of();
    };
  }

  private List<Choice> slashArguments(Slash slash, List<Statement.Word> words) {
    String typed = words.get(words.size() - 1).text();
    boolean first = words.size() == 1;
    return switch (slash) {
      case DESCRIBE, TOOLS -> first ? tools(typed) : List.of();
      case EXPLAIN -> of(words);
      case MODE ->
          Choice.startingWith(
              typed,
              Arrays.stream(PermissionMode.values())
                  .map(mode -> Choice.of(mode.key(), SessionCommands.meaning(mode))));
      case MCP -> first ? children(new McpCommand(), typed) : servers(typed);
      case RESOURCES ->
          first
              ? children(new ResourcesCommand(), typed)
              : new ServerChoices(catalog).resources(typed);
      case PROMPTS ->
          first ? children(new PromptsCommand(), typed) : prompt(words.subList(1, words.size()));
      case PERMISSIONS ->
          first ? Choice.among(typed, List.of("list", "add", "remove")) : rule(words);
      default -> List.of();
    };
  }

  private static List<Choice> children(Subcommand command, String typed) {
    return Choice.among(typed, command.children().stream().map(Subcommand::name).toList());
  }

  private List<Choice> servers(String typed) {
    return Choice.startingWith(
        typed,
        catalog.workspace().mcp().status().stream()
            .map(server -> Choice.of(server.name(), server.state().key())));
  }

  private List<Choice> prompt(List<Statement.Word> words) {
    ServerChoices servers = new ServerChoices(catalog);
    if (words.size() == 1) {
      return servers.prompts(words.get(0).text());
    }
    List<Statement.Word> given = words.subList(1, words.size());
    List<Choice> choices = new ArrayList<>();
    for (PromptSource.Prompt prompt :
        catalog.ask(() -> List.of(catalog.workspace().prompts().find(words.get(0).text())))) {
      JsonNode parameters = new PromptCall(prompt).parameters();
      choices.addAll(
          arguments(
              parameters,
              given,
              (name, typed) ->
                  servers.promptValues(
                      prompt,
                      new CallWords(parameters, given.subList(0, given.size() - 1)),
                      name,
                      typed)));
    }
    return choices;
  }

  private List<Choice> rule(List<Statement.Word> words) {
    String typed = words.get(words.size() - 1).text();
    if (!words.get(0).text().equals("remove")) {
      return words.size() == 2 ? Choice.among(typed, RuleCommands.EFFECTS) : tools(typed);
    }
    Set<String> rules = new LinkedHashSet<>(session.grants().rules());
    catalog
        .workspace()
        .host()
        .configuration()
        .last()
        .settings()
        .rules()
        .forEach(rule -> rules.add(rule.text()));
    return Choice.among(typed, rules);
  }

  private List<Choice> paths(String typed) {
    String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
    String start = typed.substring(folder.length());
    SettingsRequest request =
        catalog.workspace().host().configuration().last().settings().request();
    List<Choice> choices = new ArrayList<>();
    try (DirectoryStream<Path> entries =
        FolderEntries.open(request.resolve(session.state().workingDirectory(), folder))) {
      for (Path entry : entries) {
        String name = entry.getFileName().toString();
        if (name.startsWith(start) && (!name.startsWith(".") || !start.isEmpty())) {
          String label = Files.isDirectory(entry) ? name + "/" : name;
          choices.add(new Choice(folder + label, label, "", !label.endsWith("/")));
        }
      }
    } catch (IOException | InvalidPathException | DirectoryIteratorException unreadable) {
      return List.of();
    }
    choices.sort(Comparator.comparing(Choice::word));
    return choices;
  }
}
