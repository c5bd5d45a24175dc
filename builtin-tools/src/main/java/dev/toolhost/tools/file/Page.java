package dev.toolhost.tools.file;

import dev.toolhost.tools.text.Lines;
import java.util.Objects;

/** Keeps one bounded window of a text that streams through it, and says how to get the next. */
final class Page {
  /** Leaves room, under the usual 50,000 characters, for the notes at the end. */
  private static final int MAX_CHARS = 49_000;

  private static final int DEFAULT_LINES = 2_000;

  private final long firstLine;
  private final long firstColumn;
  private final long maxLines;
  private final boolean numbered;
  private final StringBuilder text = new StringBuilder();

  private long line = 1;
  private boolean insideLine;
  private long toSkip;
  private int lineStart;
  private int contentStart;

  /** Where the next page starts; the line is 0 until this page is full. */
  private long nextLine;

  private long nextColumn = 1;

  Page(Read.Input input, boolean numbered) {
    firstLine = Math.max(1, Objects.requireNonNullElse(input.offset(), 1L));
    firstColumn = Objects.requireNonNullElse(input.column(), 1L);
    maxLines = Objects.requireNonNullElse(input.limit(), (long) DEFAULT_LINES);
    toSkip = firstColumn - 1;
    this.numbered = numbered;
  }

  /** Whether there is text after this page. Anything more that is added is only counted. */
  boolean isFull() {
    return nextLine > 0;
  }

  /** Counts a block of UTF-8 without decoding it, unless some of it may belong on this page. */
  boolean passOver(byte[] block, int length) {
    int feeds = Lines.count(block, 0, length, '\n');
    if (line + feeds >= firstLine) {
      return false;
    }
    line += feeds;
    insideLine = block[length - 1] != '\n';
    return true;
  }

  void add(String chunk) {
    for (int start = 0; start < chunk.length(); ) {
      int feed = chunk.indexOf('\n', start);
      int end = feed < 0 ? chunk.length() : feed;
      if (line >= firstLine && !isFull()) {
        keep(chunk, start, end, feed >= 0);
      }
      insideLine = feed < 0;
      if (feed >= 0) {
        line++;
      }
      start = end + 1;
    }
  }

  private void keep(String chunk, int start, int end, boolean endsLine) {
    if (!insideLine) {
      if (line - firstLine >= maxLines) {
        nextLine = line;
        return;
      }
      lineStart = text.length();
      if (line > firstLine) {
        text.append('\n');
      }
      if (numbered) {
        text.append(line).append('\t');
      }
      contentStart = text.length();
    }
    int skipped = line == firstLine ? (int) Math.min(toSkip, end - start) : 0;
    toSkip -= skipped;
    // Appending a whole string is a block copy; appending a range goes character by character.
    String piece = chunk.substring(start + skipped, end);
    text.append(piece);
    if (endsLine && text.length() > contentStart && text.charAt(text.length() - 1) == '\r') {
      text.setLength(text.length() - 1);
    }
    if (text.length() > MAX_CHARS) {
      cut();
    }
  }

  /** A line that does not fit waits for the next page, unless it would not fit there either. */
  private void cut() {
    nextLine = line;
    if (line > firstLine && lineStart > MAX_CHARS / 2) {
      text.setLength(lineStart);
      return;
    }
    text.setLength(Character.isLowSurrogate(text.charAt(MAX_CHARS)) ? MAX_CHARS - 1 : MAX_CHARS);
    nextColumn = (line == firstLine ? firstColumn : 1) + text.length() - contentStart;
  }

  /** The page and its notes. {@code sawEnd} says whether the whole text was added. */
  String finish(boolean sawEnd) {
    long lines = insideLine ? line : line - 1;
    if (lines == 0) {
      return "[The file is empty.]";
    }
    if (lines < firstLine) {
      return "[offset " + firstLine + " is past the end: the last line is " + lines + ".]";
    }
    if (text.indexOf("\uFFFD") >= 0) {
      text.append("\n[\uFFFD marks bytes that are not valid UTF-8. Edits leave them as they are.]");
    }
    String total = sawEnd ? " of " + lines : "";
    if (nextColumn > 1) {
      text.append("\n[Truncated inside line ").append(nextLine).append(total);
      text.append(". Continue with offset=")
          .append(nextLine)
          .append(" column=")
          .append(nextColumn)
          .append(".]");
    } else if (isFull()) {
      text.append("\n[Showing lines ")
          .append(firstLine)
          .append('-')
          .append(nextLine - 1)
          .append(total);
      text.append(". Continue with offset=").append(nextLine).append(".]");
    }
    return text.toString();
  }
}
