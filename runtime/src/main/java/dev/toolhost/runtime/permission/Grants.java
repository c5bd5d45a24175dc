package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.PermissionMode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one session's user has approved, beyond the settings. Thread-safe. */
public final class Grants {
  private volatile @Nullable PermissionMode mode;
  private List<String> rules = List.of();
  private RuleSet parsed = RuleSet.EMPTY;
  private @Nullable RuleParser parsedBy;

  public Grants() {}

  /** Null while the session follows the settings. */
  public @Nullable PermissionMode mode() {
    return mode;
  }

  public void setMode(PermissionMode newMode) {
    mode = newMode;
  }

  /** Adds all of these allow rules, or none if one does not parse. */
  public synchronized void allow(List<String> added) throws ToolException {
    for (String rule : added) {
      Policy.validate(Permission.ALLOW, rule);
    }
    Set<String> all = new LinkedHashSet<>(rules);
    all.addAll(added);
    rules = List.copyOf(all);
    parsedBy = null;
  }

  /** Takes back an allow rule that {@link #allow} added. */
  public synchronized void revoke(String rule) {
    rules = rules.stream().filter(kept -> !kept.equals(rule)).toList();
    parsedBy = null;
  }

  public synchronized List<String> rules() {
    return rules;
  }

  /** Relative paths depend on the settings, so a new policy's parser reads the rules afresh. */
  synchronized RuleSet parsedWith(RuleParser parser) {
    if (!parser.equals(parsedBy)) {
      parsed = parser.sessionRules(rules);
      parsedBy = parser;
    }
    return parsed;
  }
}
