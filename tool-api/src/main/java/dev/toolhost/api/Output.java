package dev.toolhost.api;

/** A result written piece by piece, in bounded memory: past the tool's limit it goes to a file. */
public interface Output {
  void append(String text);

  /** Appends UTF-8. A character may be split between two calls. */
  void append(byte[] bytes, int offset, int length);

  /** Whether the limit is passed, so that the caller will see only a preview. */
  boolean hasSpilled();

  /** Ends the output and gives its text, or a preview of both ends with the file's path. */
  ToolResult finish();
}
