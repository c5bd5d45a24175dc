package dev.toolhost.app.repl;

import dev.toolhost.app.render.Columns;
import dev.toolhost.app.render.Width;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The slash commands, in the order that help lists them. */
enum Slash {
  TOOLS("[QUERY]", "List or search the tools"),
  DESCRIBE("TOOL", "Show a tool's description and parameters"),
  EXPLAIN("CALL", "Say whether a call would be allowed, and why"),
  MCP("[restart|logs|login NAME]", "Show or control the servers"),
  RESOURCES("[read URI]", "List or read resources"),
  PROMPTS("[get NAME key=value]", "List or fill in prompts"),
  PERMISSIONS("[add|remove RULE]", "List or change the rules"),
  MODE("[MODE]", "Show or set the permission mode"),
  TODOS("", "Show the todo list"),
  TASKS("", "List the background commands"),
  LAST("", "Show the whole last result"),
  LOG("", "Show recent calls"),
  TRUST("", "Review and trust this project's settings"),
  RELOAD("", "Read the settings and tool lists again"),
  HELP("", "Show the commands and keys"),
  EXIT("", "Leave, as Ctrl-D does");

  private final String arguments;
  private final String about;

  Slash(String arguments, String about) {
    this.arguments = arguments;
    this.about = about;
  }

  static Optional<Slash> of(String word) {
    return word.equals("/quit")
        ? Optional.of(EXIT)
        : Arrays.stream(values()).filter(slash -> slash.word().equals(word)).findFirst();
  }

  /** The name of the subcommand that does the same, where there is one. */
  String subcommand() {
    return name().toLowerCase(Locale.ROOT);
  }

  String word() {
    return "/" + subcommand();
  }

  String usage() {
    return (word() + " " + arguments).strip();
  }

  String about() {
    return about;
  }

  static String help(int columns) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Read pom.xml limit=5", "Call a tool: values in order, or key=value"));
    rows.add(List.of("Read {\"file_path\": \"a\"}", "The same with JSON, over any lines"));
    rows.add(List.of("!git status", "Run a command with Bash"));
    for (Slash slash : values()) {
      rows.add(List.of(slash.usage(), slash.about));
    }
    String keys = "Tab completes · → takes the suggestion · Ctrl-R searches · Ctrl-C cancels";
    return Columns.wrap(rows, columns) + String.join("\n", Width.wrap(keys, columns));
  }
}
