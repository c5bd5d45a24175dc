package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rules sorted by what they can match. In each list deny rules come before ask rules. */
final class RuleSet {
  static final RuleSet EMPTY = new RuleSet(List.of());

  /** The rules of one side, allowing or restricting. A bare rule is in several lists. */
  record Side(List<Rule> calls, List<Rule> paths, List<Rule> commands, List<Rule> hosts) {
    private Side() {
      this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    private void add(Rule rule) {
      Rule.Specifier specifier = rule.specifier();
      if (rule.isBare() || specifier instanceof ArgumentPattern) {
        calls.add(rule);
      }
      String bareName = rule.isBare() ? rule.tool().name() : "";
      if (specifier instanceof PathPattern || bareName.equals("Read") || bareName.equals("Edit")) {
        paths.add(rule);
      } else if (specifier instanceof CommandPattern || bareName.equals("Bash")) {
        commands.add(rule);
      } else if (specifier instanceof DomainPattern || bareName.equals("WebFetch")) {
        hosts.add(rule);
      }
    }
  }

  final Side restricting = new Side();
  final Side allowing = new Side();

  RuleSet(List<Rule> rules) {
    for (Permission effect : List.of(Permission.DENY, Permission.ASK, Permission.ALLOW)) {
      for (Rule rule : rules) {
        if (rule.effect() == effect) {
          (rule.restricts() ? restricting : allowing).add(rule);
        }
      }
    }
  }

  /** The strictest deny or ask rule that fires on reading or writing a path, in any spelling. */
  @Nullable Rule restriction(Target target, boolean write, Subject subject) {
    List<Rule> rules = restricting.paths();
    for (int i = 0; i < rules.size(); i++) {
      if (governs(rules.get(i), write, subject) && fires(i, target)) {
        return rules.get(i);
      }
    }
    return null;
  }

  /** Whether a deny or ask rule on paths is about this kind of access by this call. */
  static boolean governs(Rule rule, boolean write, Subject subject) {
    if (rule.specifier() instanceof PathPattern pattern && pattern.exempts()) {
      return false;
    }
    return switch (rule.family()) {
      case WRITE -> write;
      // An edit shows the lines around it, so a file that may not be read may not be edited.
      case READ -> !write || (rule.effect() == Permission.DENY && !rule.isBare());
      default -> rule.tool().matches(subject.tool(), subject.origin(), true);
    };
  }

  /** Whether the restricting path rule at this index matches, and no later one exempts the path. */
  boolean fires(int index, Target target) {
    if (!(restricting.paths().get(index).specifier() instanceof PathPattern pattern)) {
      return true;
    }
    for (String path : target.spellings()) {
      if (pattern.matches(path)
          && !(pattern.relative() && isExempt(index, path) && !pattern.blocksFolderOf(path))) {
        return true;
      }
    }
    return false;
  }

  private boolean isExempt(int index, String path) {
    List<Rule> rules = restricting.paths();
    Rule rule = rules.get(index);
    for (Rule later : rules.subList(index + 1, rules.size())) {
      if (later.specifier() instanceof PathPattern pattern
          && pattern.exempts()
          && later.effect() == rule.effect()
          && later.source().equals(rule.source())
          && later.tool().equals(rule.tool())
          && pattern.matches(path)) {
        return true;
      }
    }
    return false;
  }
}
