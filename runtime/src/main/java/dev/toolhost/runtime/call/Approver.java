package dev.toolhost.runtime.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.permission.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a verdict of "ask" to a person. */
@FunctionalInterface
public interface Approver {
  /** With this approver an ask fails at once, naming the rule that would allow the call. */
  Approver NOBODY = request -> Answer.UNANSWERED;

  /**
   * A call that is waiting.
   *
   * @param preview the tool's account of what will happen, such as a diff
   */
  record Request(
      Tool<?, ?> tool,
      JsonNode input,
      List<Access> accesses,
      Verdict verdict,
      @Nullable String preview) {}

  /** {@code SESSION} and {@code ALWAYS} add the verdict's suggested rules, if it has any. */
  enum Answer {
    ONCE,
    SESSION,
    ALWAYS,
    NO,
    UNANSWERED
  }

  /** Blocks until someone answers. */
  Answer approve(Request request) throws ToolException, InterruptedException;
}
