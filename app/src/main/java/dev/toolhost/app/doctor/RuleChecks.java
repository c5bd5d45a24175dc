package dev.toolhost.app.doctor;

import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.render.Counted;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Configuration;
import dev.toolhost.runtime.hook.Hooks;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.registry.NearMiss;
import dev.toolhost.runtime.settings.RuleText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds rules and hook matchers that can never decide a call. */
record RuleChecks(
    ToolHost host, Configuration configuration, List<ServerStatus> servers, Report report) {
  private static final String AREA = "rules";

  /** Not a tool here, but its rules govern every write. */
  private static final String WRITE_ALIAS = "MultiEdit";

  void run() throws ToolException, InterruptedException {
    List<String> warnings = configuration.policy().warnings();
    warnings.forEach(warning -> report.warning(AREA, warning, "Rewrite or remove the rule."));
    List<RuleText> rules = configuration.settings().rules();
    List<String> names = host.knownToolNames();
    List<Subject> tools = subjects(names);
    boolean sound = warnings.isEmpty();
    for (RuleText rule : rules) {
      if (warnings.stream().noneMatch(warning -> warning.contains(" " + rule.text() + " "))) {
        sound &= namesATool(rule, tools, names) && isNotOverruled(rule, rules);
      }
    }
    if (sound) {
      report.ok(
          AREA,
          Counted.of(rules.size(), "rule") + ", in mode " + configuration.settings().mode().key());
    }
    hookMatchers(tools, names);
  }

  private void hookMatchers(List<Subject> tools, List<String> names) {
    for (Hooks.Matcher matcher : configuration.hooks().unmatched(tools)) {
      String text = matcher.text();
      if (!text.equals(WRITE_ALIAS)
          && !(text.contains(McpOrigin.PREFIX) && !silentServers().isEmpty())) {
        report.warning(
            "hooks",
            matcher.hook()
                + " has the matcher "
                + text
                + ", which fits no tool."
                + NearMiss.hint(text, names),
            "Use a name from toolhost tools, or remove it unless another program needs it.");
      }
    }
  }

  /** An empty call to each tool, which is enough for a bare rule to fire. */
  private List<Subject> subjects(List<String> names) throws InterruptedException {
    List<Subject> subjects = new ArrayList<>();
    for (String name : names) {
      McpOrigin origin;
      try {
        origin = host.tool(name).origin().orElse(null);
      } catch (ToolException disabled) {
        origin = null;
      }
      subjects.add(
          new Subject(name, origin, Json.object(), List.of(), Permission.ASK, "", null, false));
    }
    return subjects;
  }

  private boolean namesATool(RuleText rule, List<Subject> tools, List<String> names)
      throws ToolException {
    String name = toolName(rule);
    if (name.equals(WRITE_ALIAS) || mayBeOnSilentServer(name)) {
      return true;
    }
    for (Subject tool : tools) {
      if (configuration.policy().matches(name, rule.source(), tool)) {
        return true;
      }
    }
    report.warning(
        AREA,
        cite(rule) + " never matches: there is no tool " + name + "." + NearMiss.hint(name, names),
        "Use a name from toolhost tools, or remove the rule unless another program needs it.");
    return false;
  }

  /** Nothing is known of the tools of a server that is off, broken or waiting for trust. */
  private List<String> silentServers() {
    List<String> silent = new ArrayList<>(configuration.settings().trust().waitingServers());
    for (ServerStatus server : servers) {
      if (server.state() != ServerStatus.State.CONNECTED || server.tools() == null) {
        silent.add(server.name());
      }
    }
    return silent;
  }

  private boolean mayBeOnSilentServer(String tool) {
    String written = McpOrigin.normalize(tool) + "__";
    return silentServers().stream()
        .anyMatch(server -> written.startsWith(new McpOrigin(server, "").fullName()));
  }

  private boolean isNotOverruled(RuleText rule, List<RuleText> rules) {
    for (RuleText other : rules) {
      boolean stricter =
          other.effect() != rule.effect()
              && (other.effect() == Permission.DENY || rule.effect() == Permission.ALLOW);
      if (stricter && (other.text().equals(rule.text()) || other.text().equals(toolName(rule)))) {
        report.warning(
            AREA,
            cite(rule)
                + " never applies. "
                + cite(other)
                + " always wins, however specific the other is.",
            "Narrow the stricter rule, or remove this one.");
        return false;
      }
    }
    return true;
  }

  private static String toolName(RuleText rule) {
    return rule.text().split("\\(", 2)[0].strip();
  }

  private static String cite(RuleText rule) {
    return "The "
        + rule.effect().name().toLowerCase(Locale.ROOT)
        + " rule "
        + rule.text()
        + " in "
        + rule.source().label();
  }
}
