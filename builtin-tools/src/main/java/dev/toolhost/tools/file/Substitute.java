package dev.toolhost.tools.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.tools.file.Finder.Span;
import dev.toolhost.tools.text.Lines;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The text that takes a match's place, with the line endings found at that place. */
final class Substitute {
  private final byte[] text;
  private final byte[] bytes;
  private final int feeds;

  /** How many line breaks lie in the tail that the old and new strings share. */
  private final int sharedFeeds;

  /** The end of the line last looked at, so that many matches in one long line scan it once. */
  private int lineEnd;

  private boolean lineIsCrlf;

  /** With {@code literal}, the new string's endings are written just as they are. */
  Substitute(byte[] text, String oldString, String newString, boolean literal) {
    this.text = text;
    bytes = newString.getBytes(UTF_8);
    feeds = literal ? 0 : Lines.count(bytes, 0, bytes.length, '\n');
    byte[] old = oldString.replace("\r\n", "\n").getBytes(UTF_8);
    int prefix = Math.max(0, Arrays.mismatch(old, bytes));
    int suffix = 0;
    while (prefix + suffix < Math.min(old.length, bytes.length)
        && old[old.length - 1 - suffix] == bytes[bytes.length - 1 - suffix]) {
      suffix++;
    }
    sharedFeeds = Lines.count(old, old.length - suffix, old.length, '\n');
  }

  /** Ask for matches in order. */
  byte[] at(Span match) {
    if (feeds == 0) {
      return bytes;
    }
    List<Boolean> endings = new ArrayList<>();
    for (int i = match.start(); i < match.end(); i++) {
      if (text[i] == '\n') {
        endings.add(isCrlf(i));
      }
    }
    ByteBuffer out = ByteBuffer.allocate(bytes.length + feeds);
    int feed = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        boolean crlf = takesCrlf(feed++, endings, match);
        if (crlf && (i == 0 || bytes[i - 1] != '\r')) {
          out.put((byte) '\r');
        }
      }
      out.put(bytes[i]);
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /**
   * Breaks are paired with the match's from both ends. Extra ones copy the line that they split.
   */
  private boolean takesCrlf(int feed, List<Boolean> endings, Span match) {
    int paired =
        feeds - feed <= sharedFeeds
            ? endings.size() - (feeds - feed)
            : Math.min(feed, endings.size() - sharedFeeds);
    if (paired < endings.size()) {
      return endings.get(paired);
    }
    int last = match.end() - 1;
    if (last >= lineEnd) {
      lineEnd = Lines.end(text, last);
      int feedAt = text[lineEnd - 1] == '\n' ? lineEnd - 1 : Lines.start(text, last) - 1;
      lineIsCrlf = isCrlf(feedAt);
    }
    return lineIsCrlf;
  }

  private boolean isCrlf(int feedAt) {
    return feedAt > 0 && text[feedAt - 1] == '\r';
  }
}
