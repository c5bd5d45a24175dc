package dev.toolhost.app.manual;

import dev.toolhost.api.ErrorKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Writes toolhost(1) in roff. picocli's own generator writes AsciiDoc, which needs a converter. */
public final class ManPage {
  private final StringBuilder roff = new StringBuilder();

  private ManPage() {}

  public static String of(CommandLine model, String version) {
    List<Page> pages = Page.all(model);
    Page root = pages.get(0);
    ManPage man = new ManPage();
    man.macro(".TH TOOLHOST 1 \"\" \"toolhost " + version + "\"\n.nh\n.ad l\n.SH NAME");
    man.macro("toolhost \\- run built-in, custom and MCP tools\n.SH SYNOPSIS");
    man.text("toolhost [OPTIONS] [COMMAND]");
    man.macro(".SH DESCRIPTION");
    man.describe(root);
    man.macro(".SH OPTIONS");
    root.spec().options().forEach(man::option);
    man.macro(".SH COMMANDS");
    pages.subList(1, pages.size()).forEach(page -> man.command(page, root));
    man.exitStatus();
    man.surroundings();
    return man.roff.toString();
  }

  private void command(Page page, Page root) {
    StringBuilder synopsis = new StringBuilder(page.path());
    for (PositionalParamSpec word : page.spec().positionalParameters()) {
      String label = word.paramLabel() + (word.isMultiValue() ? "..." : "");
      synopsis.append(' ').append(word.required() ? label : "[" + label + "]");
    }
    macro(".SS " + escape(synopsis.toString()));
    describe(page);
    page.spec().positionalParameters().forEach(word -> argument(word.paramLabel(), word));
    page.spec().options().stream()
        .filter(option -> root.spec().findOption(option.longestName()) == null)
        .forEach(this::option);
  }

  private void describe(Page page) {
    text(String.join(" ", page.spec().usageMessage().description()));
    macro(".PP\n.RS\n.nf");
    for (String examples : page.spec().usageMessage().footer()) {
      examples
          .replace("%n", "\n")
          .replace("%%", "%")
          .lines()
          .map(String::strip)
          .forEach(this::text);
    }
    macro(".fi\n.RE");
  }

  private void option(OptionSpec option) {
    argument(
        String.join(", ", option.names())
            + (option.arity().max() > 0 ? " " + option.paramLabel() : ""),
        option);
  }

  private void argument(String term, ArgSpec argument) {
    item(term, String.join(" ", argument.description()));
  }

  private void exitStatus() {
    Map<Integer, List<String>> kinds = new TreeMap<>(Map.of(0, List.of("success")));
    for (ErrorKind kind : ErrorKind.values()) {
      kinds.computeIfAbsent(kind.exitCode(), unused -> new ArrayList<>()).add(kind.key());
    }
    macro(".SH EXIT STATUS");
    kinds.forEach((code, names) -> item(code.toString(), String.join(", ", names)));
  }

  private void surroundings() {
    macro(".SH ENVIRONMENT");
    item("TOOLHOST_HOME", "Replaces ~/.toolhost.");
    item("JAVA_HOME", "The Java to use, version 17 or newer. Default: java on PATH.");
    item("TOOLHOST_JAVA_OPTS", "More options for Java, such as -Xmx1g.");
    item("NO_COLOR", "Turns colour off.");
    macro(".SH FILES");
    item("~/.toolhost", "Your settings.json, with trust, tokens, logs and saved todos.");
    item(
        ".toolhost/settings.json, .toolhost/settings.local.json, settings.json, .mcp.json",
        "A project's settings. Until toolhost trust, only their deny and ask rules apply.");
    macro(".SH SEE ALSO");
    text("The full manual is in the docs folder of the installation.");
  }

  private void item(String term, String meaning) {
    macro(".TP\n\\fB" + escape(term) + "\\fR");
    text(meaning);
  }

  private void text(String line) {
    macro("\\&" + escape(line));
  }

  private void macro(String line) {
    roff.append(line).append('\n');
  }

  /** Keeps roff from turning what people paste into a shell into typographic marks. */
  private static String escape(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("\"", "\\(dq")
        .replace("~", "\\(ti")
        .replace("`", "\\(ga");
  }
}
