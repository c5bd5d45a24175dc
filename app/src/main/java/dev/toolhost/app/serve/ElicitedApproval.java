package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.Shortened;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.runtime.call.Approver;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts a verdict of "ask" to the client's user, as a form. */
record ElicitedApproval(Rounds call) implements Approver {
  private static final int LONGEST_SHOWN = 20_000;

  /**
   * With nobody to ask, the pipeline does not make a preview, which reads files and remembers them.
   */
  static Approver ifPossible(Rounds call) {
    return call.current().terms().canElicit("form") ? new ElicitedApproval(call) : NOBODY;
  }

  @Override
  public Answer approve(Request request) throws InterruptedException {
    Map<String, Answer> spans = new LinkedHashMap<>(Map.of("once", Answer.ONCE));
    if (!request.verdict().suggestedRules().isEmpty()) {
      if (!call.current().client().isShared()) {
        spans.put("session", Answer.SESSION);
      }
      spans.put("always", Answer.ALWAYS);
    }
    JsonNode reply = ask(form(request, spans.keySet()));
    if (reply == null) {
      return Answer.UNANSWERED;
    }
    return reply.path("action").asText().equals("accept")
        ? spans.getOrDefault(reply.path("content").path("allow").asText("once"), Answer.NO)
        : Answer.NO;
  }

  /** Only an answer that was given after the form was shown counts. */
  private @Nullable JsonNode ask(ObjectNode form) throws InterruptedException {
    if (!call.current().terms().canElicit("form")) {
      return null;
    }
    try {
      return call.ask(Map.of("approval", new Caller.Question("elicitation/create", form)), false)
          .get("approval");
    } catch (ToolException unanswered) {
      return null;
    }
  }

  private static ObjectNode form(Request request, Set<String> spans) {
    ObjectNode form = Json.object().put("message", ControlCharacters.reveal(message(request)));
    ObjectNode fields =
        form.putObject("requestedSchema").put("type", "object").putObject("properties");
    if (spans.size() > 1) {
      String rules = String.join(", ", request.verdict().suggestedRules());
      ObjectNode span =
          fields
              .putObject("allow")
              .put("type", "string")
              .put("title", "Allow")
              .put("default", "once")
              .put(
                  "description",
                  ControlCharacters.reveal(
                      "Any choice but once also allows later calls that match: " + rules));
      spans.forEach(span.putArray("enum")::add);
    }
    return form;
  }

  private static String message(Request request) {
    StringBuilder text =
        new StringBuilder("Allow " + request.tool().name() + "? " + request.verdict().reason());
    List<String> claims = new ArrayList<>();
    for (Hint hint : Hint.values()) {
      if (request.tool().origin().isPresent() && hint.isClaimedBy(request.tool())) {
        claims.add(hint.name().toLowerCase(Locale.ROOT).replace('_', '-'));
      }
    }
    if (!claims.isEmpty()) {
      text.append("\nIts server calls it: ").append(String.join(", ", claims)).append('.');
    }
    text.append('\n');
    // Each field keeps to one line, so that no part of it can pass for another field.
    for (Map.Entry<String, JsonNode> field : request.input().properties()) {
      text.append('\n')
          .append(ControlCharacters.oneLine(field.getKey()))
          .append(": ")
          .append(shortened(Json.text(field.getValue())));
    }
    String preview = request.preview();
    return preview == null ? text.toString() : text + "\n\n" + shortened(preview);
  }

  private static String shortened(String text) {
    return Shortened.to(
        text,
        LONGEST_SHOWN,
        " [about " + (text.length() - LONGEST_SHOWN) + " more characters are NOT SHOWN]");
  }
}
