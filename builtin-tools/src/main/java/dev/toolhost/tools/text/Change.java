package dev.toolhost.tools.text;

import dev.toolhost.api.ToolResult;

/** A file's new text, worked out but not yet saved. */
public interface Change {
  /** In UTF-8, as {@link TextFile#content} is. */
  byte[] content();

  /** What would change, for whoever approves it. */
  String preview(int maxChars);

  /** What the caller is told once the change is saved. */
  ToolResult result(int maxDiffChars);
}
