package dev.toolhost.api;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An expected failure. Its message is shown as it is, so it should say what to do next. */
public class ToolException extends Exception {
  private final ErrorKind kind;

  public ToolException(String message) {
    this(ErrorKind.FAILED, message, null);
  }

  public ToolException(ErrorKind kind, String message) {
    this(kind, message, null);
  }

  public ToolException(ErrorKind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static ToolException invalidInput(String message) {
    return new ToolException(ErrorKind.INVALID_INPUT, message);
  }

  /** Gives, for the action {@code "read /a"}, "Cannot read /a: permission denied." */
  public static ToolException cannot(String action, IOException cause) {
    return new ToolException(
        ErrorKind.FAILED, "Cannot " + action + ": " + reason(cause) + ".", cause);
  }

  /**
   * An I/O failure in words. Several of the JDK's exceptions carry only a path as their message.
   */
  public static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileAlreadyExistsException inTheWay) {
      return inTheWay.getFile() + " is in the way";
    }
    String reason =
        cause instanceof FileSystemException file ? file.getReason() : cause.getMessage();
    return reason == null ? cause.getClass().getSimpleName() : reason;
  }

  public ErrorKind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNullElse(super.getMessage(), kind.key());
  }
}
