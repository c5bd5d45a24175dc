package dev.toolhost.tools.file;

import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.text.Change;
import dev.toolhost.tools.text.TextFile;

/** A text file's new content, shown as a diff under a one-line summary. */
record TextChange(
    TextFile file, @SuppressWarnings("ArrayRecordComponent") byte[] content, String summary)
    implements Change {
  @Override
  public String preview(int maxChars) {
    String diff = file.diffTo(content, maxChars);
    if (diff.isEmpty()) {
      return (file.exists() ? "No change to " : "Create the empty file ") + file.path() + ".";
    }
    return diff;
  }

  @Override
  public ToolResult result(int maxDiffChars) {
    String diff = file.diffTo(content, maxDiffChars);
    if (diff.isEmpty()) {
      return ToolResult.ofText(
          file.exists() ? file.path() + " already has this content." : summary);
    }
    return ToolResult.ofText(summary + "\n" + diff);
  }
}
