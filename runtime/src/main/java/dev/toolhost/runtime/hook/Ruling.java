package dev.toolhost.runtime.hook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Permission;
import dev.toolhost.runtime.permission.HookDecision;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the hooks of one event, taken together, say about a call.
 *
 * @param decision null if they made none
 * @param updatedInput replaces the call's whole input, which must then be validated and judged
 *     again
 * @param sessionRules allow rules to grant for the rest of the session
 */
public record Ruling(
    @Nullable HookDecision decision, @Nullable JsonNode updatedInput, List<String> sessionRules) {
  static final Ruling NONE = new Ruling(null, null, List.of());

  /** Reads a PreToolUse hook's reply. One that did not run to its end blocks the call. */
  static Ruling beforeCall(Reply reply) {
    JsonNode specific = reply.specific();
    String reason =
        specific.path("permissionDecisionReason").asText(reply.json().path("reason").asText(""));
    if (reply.objects()) {
      return deny(reply.says("blocked it", reply.errors().isEmpty() ? reason : reply.errors()));
    }
    // The top-level decision is the older spelling.
    String older = reply.json().path("decision").asText("");
    String word =
        older.equals("block") || older.equals("deny")
            ? older
            : specific.path("permissionDecision").asText(older.equals("approve") ? older : "");
    return decided(reply, word, reason, specific.path("updatedInput"), List.of());
  }

  /** Reads a PermissionRequest hook's reply. Without an answer the question goes to the user. */
  static Ruling onRequest(Reply reply) {
    JsonNode decision = reply.specific().path("decision");
    List<String> rules = new ArrayList<>();
    for (JsonNode update : decision.path("updatedPermissions")) {
      if (update.path("type").asText().equals("addRules")
          && update.path("behavior").asText().equals("allow")) {
        for (JsonNode rule : update.path("rules")) {
          rules.add(
              rule.path("toolName").asText()
                  + (rule.hasNonNull("ruleContent")
                      ? "(" + rule.path("ruleContent").asText() + ")"
                      : ""));
        }
      }
    }
    return decided(
        reply,
        decision.path("behavior").asText(""),
        decision.path("message").asText(""),
        decision.path("updatedInput"),
        rules);
  }

  private static Ruling decided(
      Reply reply, String word, String reason, JsonNode input, List<String> rules) {
    if (reply.stops()) {
      return deny(reply.says("stopped it", reply.json().path("stopReason").asText(reason)));
    }
    String trouble = reply.blockingTrouble();
    if (trouble != null) {
      return deny(trouble + " Calls that it guards are blocked until it works.");
    }
    HookDecision decision =
        switch (word) {
          case "" -> null;
          case "allow", "approve" ->
              new HookDecision(Permission.ALLOW, reply.says("allowed it", reason));
          case "ask", "defer" ->
              new HookDecision(Permission.ASK, reply.says("wants it approved", reason));
          case "deny", "block" ->
              new HookDecision(Permission.DENY, reply.says("blocked it", reason));
          default ->
              new HookDecision(
                  Permission.DENY,
                  reply.says("gave a decision that is not allow, ask or deny", word));
        };
    Ruling ruling =
        new Ruling(decision, input.isMissingNode() || input.isNull() ? null : input, rules);
    return reply.hook().aimed() ? ruling : ruling.objectionOnly(reply);
  }

  /** For a hook that may not be meant for this call. Its rewrite may be a mistake, or a guard. */
  private Ruling objectionOnly(Reply reply) {
    if (decision != null && decision.permission() != Permission.ALLOW) {
      return new Ruling(decision, null, List.of());
    }
    if (updatedInput == null) {
      return NONE;
    }
    String reason = reply.says("would rewrite it, but its matcher or \"if\" is unreadable", "");
    return new Ruling(new HookDecision(Permission.ASK, reason), null, List.of());
  }

  private static Ruling deny(String reason) {
    return new Ruling(new HookDecision(Permission.DENY, reason), null, List.of());
  }

  /**
   * The strictest decision and the first rewrite win. An allow counts only for the input that its
   * hook meant.
   */
  static Ruling combine(List<Ruling> rulings) {
    JsonNode input =
        rulings.stream()
            .map(Ruling::updatedInput)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    HookDecision strictest = null;
    List<String> rules = new ArrayList<>();
    for (Ruling ruling : rulings) {
      HookDecision decision = ruling.decision();
      if (decision == null
          || (decision.permission() == Permission.ALLOW
              && !Objects.equals(ruling.updatedInput(), input))) {
        continue;
      }
      rules.addAll(ruling.sessionRules());
      if (strictest == null || decision.permission().compareTo(strictest.permission()) > 0) {
        strictest = decision;
      }
    }
    Permission result = strictest == null ? Permission.ASK : strictest.permission();
    return new Ruling(
        strictest,
        result == Permission.DENY ? null : input,
        result == Permission.ALLOW ? List.copyOf(rules) : List.of());
  }
}
