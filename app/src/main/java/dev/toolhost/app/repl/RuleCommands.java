package dev.toolhost.app.repl;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.render.Columns;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Printer;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.settings.RuleText;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsEditor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /permissions}: lists, adds and removes rules. */
record RuleCommands(ToolHost host, Session session, Printer printer) {
  static final List<String> EFFECTS = List.of("allow", "ask", "deny");

  private static final String USAGE =
      "Use: /permissions add [allow|ask|deny] RULE [--scope local|project|user], or /permissions remove [allow|ask|deny] RULE";

  /** The text is the one in which the words have their places. */
  void run(List<Statement.Word> given, String text) throws ToolException, InterruptedException {
    String verb = given.isEmpty() ? "list" : given.get(0).text();
    if (verb.equals("list") && given.size() < 2) {
      list();
      return;
    }
    List<Statement.Word> words = new ArrayList<>(given);
    boolean removing = verb.equals("remove");
    if (removing || verb.equals("add")) {
      words.remove(0);
    } else if (!EFFECTS.contains(verb)) {
      throw Options.usage(USAGE);
    }
    Scope scope = takeScope(words);
    Permission effect =
        !words.isEmpty() && EFFECTS.contains(words.get(0).text())
            ? Permission.valueOf(words.remove(0).text().toUpperCase(Locale.ROOT))
            : null;
    if (words.isEmpty()) {
      throw Options.usage(USAGE);
    }
    // A rule such as Bash(echo "a b") needs no quotes round it, and keeps those inside it.
    String rule = words.size() == 1 ? words.get(0).text() : Statement.asTyped(words, text);
    String message =
        removing
            ? remove(effect, rule, scope)
            : add(
                Objects.requireNonNullElse(effect, Permission.ALLOW),
                rule,
                Objects.requireNonNullElse(scope, Scope.LOCAL));
    printer.answer(Json.object().put("ok", true).put("message", message), () -> message);
  }

  /** It stands before the rule or after it. Anywhere else it is a part of the rule. */
  private static @Nullable Scope takeScope(List<Statement.Word> words) throws ToolException {
    List<String> texts = words.stream().map(Statement.Word::text).toList();
    for (int flag = 0; flag < texts.size(); flag++) {
      boolean outside =
          flag == 0
              || (flag == 1 && EFFECTS.contains(texts.get(0)))
              || (flag >= texts.size() - 2 && !texts.get(texts.size() - 1).endsWith(")"));
      if (outside && texts.get(flag).equals("--scope")) {
        String name = flag + 1 < texts.size() ? texts.get(flag + 1) : "";
        if (!List.of("local", "project", "user").contains(name)) {
          throw Options.usage(USAGE);
        }
        words.subList(flag, flag + 2).clear();
        return Scope.valueOf(name.toUpperCase(Locale.ROOT));
      }
    }
    return null;
  }

  private void list() throws ToolException {
    ArrayNode data = Json.array();
    Settings settings = host.settings();
    for (RuleText rule : settings.rules()) {
      data.addObject()
          .put("effect", key(rule.effect()))
          .put("rule", rule.text())
          .put("source", rule.source().label());
    }
    for (String rule : session.grants().rules()) {
      data.addObject().put("effect", "allow").put("rule", rule).put("source", "this session");
    }
    List<List<String>> rows =
        data.valueStream()
            .map(
                rule ->
                    rule.valueStream()
                        .map(cell -> ControlCharacters.oneLine(cell.asText()))
                        .toList())
            .toList();
    printer.answer(
        data,
        () ->
            rows.isEmpty()
                ? "No rules. Add one with: /permissions add allow Bash(make *)"
                : Columns.align(rows).replace("  " + settings.projectRoot() + "/", "  "));
  }

  private String add(Permission effect, String rule, Scope scope)
      throws ToolException, InterruptedException {
    Policy.validate(effect, rule);
    Path file =
        new SettingsEditor(host.settings(), host.files()).addRules(scope, effect, List.of(rule));
    boolean inForce =
        host.configuration().reload().settings().rules().stream()
            .anyMatch(saved -> saved.effect() == effect && saved.text().equals(rule));
    return "Saved "
        + key(effect)
        + " "
        + rule
        + " in "
        + file
        + (inForce ? "." : ". It applies after /trust.");
  }

  private String remove(@Nullable Permission effect, String text, @Nullable Scope scope)
      throws ToolException, InterruptedException {
    List<RuleText> found =
        host.settings().rules().stream()
            .filter(
                rule ->
                    rule.text().equals(text)
                        && (effect == null || rule.effect() == effect)
                        && (scope == null || rule.source().scope() == scope))
            .toList();
    boolean granted =
        scope == null
            && (effect == null || effect == Permission.ALLOW)
            && session.grants().rules().contains(text);
    long effects =
        Stream.concat(
                found.stream().map(RuleText::effect),
                Stream.ofNullable(granted ? Permission.ALLOW : null))
            .distinct()
            .count();
    if (effects != 1) {
      throw Options.usage(
          effects == 0
              ? "There is no rule " + text + ". List them with /permissions"
              : "Say which to remove, as in: /permissions remove allow " + text);
    }
    List<String> places = new ArrayList<>();
    for (RuleText rule : found) {
      places.add(new SettingsEditor(host.settings(), host.files()).removeRule(rule).toString());
      host.configuration().reload();
    }
    if (granted) {
      session.grants().revoke(text);
      places.add("this session");
    }
    return "Removed " + text + " from " + String.join(" and ", places) + ".";
  }

  private static String key(Permission effect) {
    return effect.name().toLowerCase(Locale.ROOT);
  }
}
