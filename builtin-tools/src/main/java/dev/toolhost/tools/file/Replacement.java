package dev.toolhost.tools.file;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.file.Finder.Span;
import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.Lines;
import dev.toolhost.tools.text.RegularFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One search and replace, done on bytes so that nothing outside a match can change. */
public record Replacement(
    @JsonProperty("old_string") String oldString,
    @JsonProperty("new_string") String newString,
    @JsonProperty("replace_all") boolean replaceAll) {

  /** The new text, and how many matches were replaced. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  record Applied(byte[] text, int count) {}

  private static final int LINES_LISTED = 10;

  Applied applyTo(byte[] text, Path path) throws ToolException {
    Encoding.requireWellFormed(oldString, "old_string");
    Encoding.requireWellFormed(newString, "new_string");
    if (oldString.isEmpty()) {
      return fillEmpty(text, path);
    }
    if (oldString.equals(newString)) {
      throw ToolException.invalidInput(
          "old_string and new_string are the same, so there is nothing to change.");
    }
    String plain = oldString.replace("\r\n", "\n");
    boolean onlyEndings = plain.equals(newString.replace("\r\n", "\n"));
    Finder finder = new Finder(oldString);
    Span first = finder.find(text, 0);
    if (first == null && !plain.equals(oldString) && !onlyEndings) {
      // The caller's CRLF is not the file's, so it says nothing about the new text either.
      return new Replacement(plain, newString.replace("\r\n", "\n"), replaceAll)
          .applyTo(text, path);
    }
    if (first == null) {
      throw new ToolException(
          "old_string was not found in " + path + ". " + NearMatch.describe(text, plain));
    }
    if (!replaceAll && finder.findOther(text, first) != null) {
      throw ambiguous(text, finder, first, path);
    }
    return replace(text, finder, first, onlyEndings);
  }

  private Applied fillEmpty(byte[] text, Path path) throws ToolException {
    if (text.length > Encoding.textStart(text)) {
      throw ToolException.invalidInput(
          "old_string is empty, but "
              + path
              + " has content. Give the text to replace, or use Write.");
    }
    return new Applied(Rewrite.inStyleOf(text, newString), 1);
  }

  /** Measures first and then fills, so that the only large allocation is the result. */
  private Applied replace(byte[] text, Finder finder, Span first, boolean literal)
      throws ToolException {
    Substitute substitute = new Substitute(text, oldString, newString, literal);
    long size = text.length;
    int count = 0;
    for (Span match = first; match != null; match = next(text, finder, match)) {
      size += substitute.at(match).length - (match.end() - match.start());
      count++;
      if (size > RegularFile.MAX_LOADED_BYTES) {
        throw new ToolException("The file would grow past the limit of 64 MiB. Use Bash for this.");
      }
    }
    substitute = new Substitute(text, oldString, newString, literal);
    ByteBuffer out = ByteBuffer.allocate((int) size);
    int copied = 0;
    for (Span match = first; match != null; match = next(text, finder, match)) {
      out.put(text, copied, match.start() - copied).put(substitute.at(match));
      copied = match.end();
    }
    return new Applied(out.put(text, copied, text.length - copied).array(), count);
  }

  private @Nullable Span next(byte[] text, Finder finder, Span match) {
    return replaceAll ? finder.find(text, match.end()) : null;
  }

  private static ToolException ambiguous(byte[] text, Finder finder, Span first, Path path) {
    List<String> lines = new ArrayList<>();
    int count = 0;
    for (Span match = first; match != null; count++) {
      if (count < LINES_LISTED) {
        lines.add(Integer.toString(Lines.number(text, match.start())));
      }
      match = count < LINES_LISTED ? finder.findOther(text, match) : finder.find(text, match.end());
    }
    return new ToolException(
        "old_string appears "
            + count
            + " times in "
            + path
            + " (lines "
            + String.join(", ", lines)
            + (count > LINES_LISTED ? ", ..." : "")
            + "). Add surrounding lines, or set replace_all.");
  }
}
