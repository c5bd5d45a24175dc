package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a call may run, and why.
 *
 * @param reason a sentence that names the deciding rule and its file, if a rule decided
 * @param parts the judgement of each command, file and host in the call
 * @param suggestedRules allow rules that load and would let this call run; empty where none can
 */
public record Verdict(
    Permission permission,
    String reason,
    @Nullable String rule,
    @Nullable String source,
    List<Part> parts,
    List<String> suggestedRules) {

  /** The judgement of one thing that a call does. */
  public record Part(String subject, Permission permission, String reason) {}
}
