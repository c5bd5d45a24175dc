package dev.toolhost.runtime.permission;

import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.runtime.permission.Rule.Family;
import dev.toolhost.runtime.settings.RuleText;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads {@code Tool} and {@code Tool(specifier)}. */
final class RuleParser {
  private static final int MAX_LENGTH = 20_000;
  private static final Map<String, Family> FAMILIES =
      Map.of(
          "Read",
          Family.READ,
          "Edit",
          Family.WRITE,
          "Write",
          Family.WRITE,
          "MultiEdit",
          Family.WRITE,
          "Bash",
          Family.SHELL,
          "WebFetch",
          Family.FETCH);
  private static final List<String> WELL_KNOWN =
      List.of("Read", "Edit", "Write", "Bash", "WebFetch", "Grep", "Glob", "NotebookEdit");
  private static final Set<String> PATH_FIELDS = Set.of("file_path", "path", "notebook_path");
  private static final Set<String> SHELL_FIELDS =
      Set.of("timeout", "description", "run_in_background", "dangerouslyDisableSandbox");

  private final Workspace workspace;
  private final List<String> servers;

  RuleParser(Workspace workspace, List<String> servers) {
    this.workspace = workspace;
    this.servers = servers;
  }

  /**
   * Parses one rule.
   *
   * @param warn gets what is doubtful about a rule that loads, as a predicate to "The rule"
   */
  Rule parse(RuleText written, String sourceName, Consumer<String> warn)
      throws RuleSyntaxException {
    String text = written.text().strip();
    if (text.length() > MAX_LENGTH) {
      throw new RuleSyntaxException("it is longer than " + MAX_LENGTH + " characters");
    }
    int open = text.indexOf('(');
    if (open >= 0 && !text.endsWith(")")) {
      throw new RuleSyntaxException("it has to end with a closing parenthesis");
    }
    ToolPattern tool =
        tool(open < 0 ? text : text.substring(0, open).strip(), written.effect(), warn);
    Family family = FAMILIES.getOrDefault(tool.name(), Family.NONE);
    String inside = open < 0 ? "*" : text.substring(open + 1, text.length() - 1).strip();
    if (inside.isEmpty()) {
      throw new RuleSyntaxException("its parentheses are empty; leave them out to mean every call");
    }
    Rule.Specifier specifier =
        inside.equals("*") ? new Rule.Everything() : specifier(tool, family, inside, written, warn);
    return new Rule(written.effect(), text, sourceName, tool, family, specifier);
  }

  /**
   * Like {@link #parse}. In a deny or ask rule, a no-break space may have been pasted in for a
   * plain one or be part of a name, so it is read both ways.
   */
  List<Rule> readings(RuleText written, String sourceName, Consumer<String> warn)
      throws RuleSyntaxException {
    String plain = written.text().replace('\u00A0', ' ');
    if (written.effect() == Permission.ALLOW || plain.equals(written.text())) {
      return List.of(parse(written, sourceName, warn));
    }
    Rule spaced = parse(new RuleText(written.effect(), plain, written.source()), sourceName, warn);
    try {
      return List.of(spaced, parse(written, sourceName, warning -> {}));
    } catch (RuleSyntaxException notPartOfAName) {
      return List.of(spaced);
    }
  }

  /** Allow rules given during a session. One that does not parse allows nothing. */
  RuleSet sessionRules(List<String> texts) {
    List<Rule> rules = new ArrayList<>();
    for (String text : texts) {
      rules.addAll(sessionRule(text));
    }
    return new RuleSet(rules);
  }

  private List<Rule> sessionRule(String text) {
    Source source = new Source(Scope.LOCAL, null, workspace.root());
    try {
      return List.of(
          parse(new RuleText(Permission.ALLOW, text, source), "this session", warning -> {}));
    } catch (RuleSyntaxException e) {
      return List.of();
    }
  }

  private ToolPattern tool(String name, Permission effect, Consumer<String> warn)
      throws RuleSyntaxException {
    String forbidden = name.startsWith(McpOrigin.PREFIX) ? "()," : "(), \t\r\n:\"'/";
    boolean valid = !name.isEmpty();
    for (int i = 0; i < name.length(); i++) {
      valid &= forbidden.indexOf(name.charAt(i)) < 0;
    }
    if (!valid) {
      throw new RuleSyntaxException(
          "a rule is one tool's name, with or without parentheses, as in Bash(make *)");
    }
    ToolPattern tool = ToolPattern.of(name, servers);
    if (effect == Permission.ALLOW && tool.isOpenEnded()) {
      throw new RuleSyntaxException("an allow rule has to name its tool or its MCP server in full");
    }
    for (String known : WELL_KNOWN) {
      if (known.equalsIgnoreCase(name) && !known.equals(name)) {
        warn.accept("never matches " + known + ", since tool names are case-sensitive");
      }
    }
    return tool;
  }

  private Rule.Specifier specifier(
      ToolPattern tool, Family family, String text, RuleText written, Consumer<String> warn)
      throws RuleSyntaxException {
    boolean restricts = written.effect() != Permission.ALLOW;
    ArgumentPattern argument = ArgumentPattern.parse(text);
    if (family == Family.SHELL) {
      return command(text, argument, restricts, warn);
    }
    if (family == Family.FETCH) {
      return fetch(argument, restricts);
    }
    PathPatternParser paths = new PathPatternParser(workspace, written.source(), restricts, warn);
    if (argument == null) {
      if (tool.isMcp()) {
        throw new RuleSyntaxException(
            "an MCP rule matches an argument by name, as in " + tool.name() + "(repo:prod*)");
      }
      return paths.parse(text);
    }
    if (WELL_KNOWN.contains(tool.name()) && PATH_FIELDS.contains(argument.field())) {
      // As text, the field would match only one spelling of the path.
      String path = argument.value();
      return paths.parse(path.startsWith("/") ? "/" + path : path);
    }
    if (!restricts && WELL_KNOWN.contains(tool.name())) {
      throw new RuleSyntaxException(
          "an allow rule for "
              + tool.name()
              + " takes a path; start one that holds a colon with ./");
    }
    return argument;
  }

  private static Rule.Specifier command(
      String text, @Nullable ArgumentPattern argument, boolean restricts, Consumer<String> warn)
      throws RuleSyntaxException {
    boolean isPrefix = text.equals("timeout:*") || text.equals("command:*");
    if (argument == null || isPrefix) {
      return CommandPattern.parse(text, restricts, warn);
    }
    if (SHELL_FIELDS.contains(argument.field())) {
      if (!restricts) {
        throw new RuleSyntaxException("an allow rule for Bash takes a command");
      }
      return argument;
    }
    return CommandPattern.parse(
        argument.field().equals("command") ? argument.value() : text, restricts, warn);
  }

  private static Rule.Specifier fetch(@Nullable ArgumentPattern argument, boolean restricts)
      throws RuleSyntaxException {
    if (argument != null && argument.field().equals("domain")) {
      return DomainPattern.parse(argument.value());
    }
    if (argument == null || !restricts || argument.value().startsWith("//")) {
      throw new RuleSyntaxException("write the host as in WebFetch(domain:example.com)");
    }
    return argument;
  }
}
