package dev.toolhost.runtime.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.permission.HookDecision;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.settings.PermissionMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The hooks of one call. What they have to tell the caller is added to the call's result. */
public final class CallHooks {
  private final HookSession session;
  private final Hooks hooks;
  private final PermissionMode mode;
  private final Path directory;
  private final Function<String, Path> resolve;
  private final List<String> remarks = new CopyOnWriteArrayList<>();
  private @Nullable String useId;

  CallHooks(
      HookSession session,
      Hooks hooks,
      PermissionMode mode,
      Path directory,
      Function<String, Path> resolve) {
    this.session = session;
    this.hooks = hooks;
    this.mode = mode;
    this.directory = directory;
    this.resolve = resolve;
  }

  /**
   * PreToolUse. The decision is for the policy to weigh, so it cannot lift a deny or an ask rule.
   */
  public Ruling before(Subject call) throws InterruptedException {
    List<Hook> matching = hooks.matching(Event.PRE_TOOL_USE, call.tool(), call);
    return matching.isEmpty()
        ? Ruling.NONE
        : rule(run(matching, input(Event.PRE_TOOL_USE, call)), Ruling::beforeCall);
  }

  /** PermissionRequest, for a verdict of ask. An allow or a deny answers in the user's place. */
  public Ruling permissionRequest(Subject call) throws InterruptedException {
    List<Hook> matching = hooks.matching(Event.PERMISSION_REQUEST, call.tool(), call);
    return matching.isEmpty()
        ? Ruling.NONE
        : rule(run(matching, input(Event.PERMISSION_REQUEST, call)), Ruling::onRequest);
  }

  /**
   * PostToolUse, or PostToolUseFailure for a result that is an error. Hooks may replace a good
   * result.
   */
  public ToolResult after(Subject call, ToolResult result, Duration duration)
      throws InterruptedException {
    if (result.isError()) {
      return afterFailure(call, result, null, duration);
    }
    List<Hook> matching = hooks.matching(Event.POST_TOOL_USE, call.tool(), call);
    if (matching.isEmpty()) {
      return withRemarks(result);
    }
    ObjectNode input = input(Event.POST_TOOL_USE, call).put("duration_ms", duration.toMillis());
    List<Reply> replies =
        runAfter(matching, input.set("tool_response", ToolResponse.of(call, result)));
    return withRemarks(unlessWithheld(replacement(replies, call, result), replies));
  }

  private static ToolResult replacement(List<Reply> replies, Subject call, ToolResult result) {
    for (Reply reply : replies) {
      for (String key : List.of("updatedToolOutput", "updatedMCPToolOutput")) {
        if (reply.specific().hasNonNull(key)) {
          return ToolResponse.toResult(reply.specific().path(key), call, result);
        }
      }
    }
    return result;
  }

  /** A hook that failed may have been there to take something out. */
  private ToolResult unlessWithheld(ToolResult result, List<Reply> replies) {
    for (Reply reply : replies) {
      String trouble = reply.blockingTrouble();
      if (trouble != null) {
        return ToolResult.ofText(redact(trouble + " The tool ran, and its result is withheld."))
            .asError();
      }
    }
    return result;
  }

  /**
   * PostToolUseFailure, for a tool that ran and failed. Clear the thread's interrupt first.
   *
   * @param produced what the tool had produced
   * @param failure null where the result itself is the error
   */
  public ToolResult afterFailure(
      Subject call, ToolResult produced, @Nullable ToolException failure, Duration duration)
      throws InterruptedException {
    List<Hook> matching = hooks.matching(Event.POST_TOOL_USE_FAILURE, call.tool(), call);
    if (matching.isEmpty()) {
      return withRemarks(produced);
    }
    String error =
        failure == null ? produced.text() : (failure.getMessage() + "\n" + produced.text()).strip();
    ObjectNode input =
        input(Event.POST_TOOL_USE_FAILURE, call)
            .put("error", redact(error))
            .put("is_interrupt", failure != null && failure.kind() == ErrorKind.CANCELLED)
            .put("duration_ms", duration.toMillis());
    return withRemarks(unlessWithheld(produced, runAfter(matching, input)));
  }

  private Ruling rule(List<Reply> replies, Function<Reply, Ruling> reader) {
    List<Ruling> rulings = replies.stream().map(reader).toList();
    if (rulings.stream().map(Ruling::updatedInput).filter(Objects::nonNull).distinct().count()
        > 1) {
      session.notice(
          "Several hooks rewrote one call's input in different ways. The first in your settings was used.",
          hooks.settings());
    }
    Ruling ruling = Ruling.combine(rulings);
    HookDecision decision = ruling.decision();
    return decision == null
        ? ruling
        : new Ruling(
            new HookDecision(decision.permission(), redact(decision.reason())),
            ruling.updatedInput(),
            ruling.sessionRules());
  }

  private List<Reply> run(List<Hook> matching, ObjectNode input) throws InterruptedException {
    List<Reply> replies = session.run(matching, input, hooks.settings());
    for (Reply reply : replies) {
      String added = reply.specific().path("additionalContext").asText("");
      if (!added.isBlank()) {
        remarks.add(Reply.shorten(added));
      }
    }
    return replies;
  }

  private List<Reply> runAfter(List<Hook> matching, ObjectNode input) throws InterruptedException {
    List<Reply> replies = run(matching, input);
    for (Reply reply : replies) {
      if (reply.objects()) {
        remarks.add(reply.says("reports a problem", reply.errors()));
      } else if (reply.json().path("decision").asText().equals("block")) {
        remarks.add(reply.says("reports a problem", reply.json().path("reason").asText("")));
      }
      if (reply.stops()) {
        remarks.add(reply.says("asks you to stop", reply.json().path("stopReason").asText("")));
      }
    }
    return replies;
  }

  private ToolResult withRemarks(ToolResult result) {
    if (remarks.isEmpty()) {
      return result;
    }
    List<Content> content = new ArrayList<>(result.content());
    remarks.forEach(remark -> content.add(Content.text(redact(remark))));
    return result.withContent(content);
  }

  private String redact(String text) {
    return hooks.settings().secrets().redact(text);
  }

  private synchronized ObjectNode input(Event event, Subject call) {
    if (useId == null) {
      useId = "toolu_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
    ObjectNode input =
        session
            .input(event, directory, mode)
            .put("tool_name", call.tool())
            .put("tool_use_id", useId);
    return input.set("tool_input", AbsolutePaths.in(call, resolve));
  }
}
