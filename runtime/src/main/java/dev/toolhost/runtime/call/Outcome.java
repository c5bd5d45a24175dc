package dev.toolhost.runtime.call;

import dev.toolhost.api.Content;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a call ended. Every call gets exactly one.
 *
 * @param result on failure, whatever the tool had produced
 */
public record Outcome(String tool, ToolResult result, @Nullable Failure error, Duration duration) {
  /** Why a call failed, and what to do about it. */
  public record Failure(ErrorKind kind, String message) {}

  /** A failure that happened before any call could be made. */
  public static Outcome failed(String tool, ToolException cause) {
    return new Outcome(
        tool, ToolResult.of(null), new Failure(cause.kind(), cause.getMessage()), Duration.ZERO);
  }

  public boolean ok() {
    return error == null;
  }

  public int exitCode() {
    return error == null ? 0 : error.kind().exitCode();
  }

  /**
   * The result as a model should see it: a failure is marked, and its message is in the content.
   */
  public ToolResult forModel() {
    if (error == null || result.isError()) {
      return result;
    }
    List<Content> content = new ArrayList<>(result.content());
    content.add(Content.text(error.message()));
    return result.withContent(content).asError();
  }

  /** The text of {@link #forModel}. */
  public String text() {
    return forModel().text();
  }
}
