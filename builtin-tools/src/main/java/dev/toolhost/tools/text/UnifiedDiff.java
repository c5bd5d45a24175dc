package dev.toolhost.tools.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.tools.text.LineMatching.Delta;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows a change as a unified diff. Only the region from its first to its last byte is compared.
 */
public final class UnifiedDiff {
  private static final int CONTEXT_LINES = 3;
  private static final int MAX_REGION_BYTES = 8 << 20;
  private static final int MAX_REGION_LINES = 100_000;
  private static final int MAX_LINE_BYTES = 2_000;

  // Lines hold one byte in each character, so that bytes that are not UTF-8 still compare.
  private final List<String> before;
  private final List<String> after;
  private final int firstLine;
  private final int maxChars;
  private final StringBuilder text = new StringBuilder();
  private int linesLeftOut;

  private UnifiedDiff(List<String> before, List<String> after, int firstLine, int maxChars) {
    this.before = before;
    this.after = after;
    this.firstLine = firstLine;
    this.maxChars = maxChars;
  }

  /** Empty if the texts are equal. Whatever is left out to keep near {@code maxChars} is stated. */
  public static String of(
      String oldLabel, String newLabel, byte[] before, byte[] after, int maxChars) {
    int prefix = Arrays.mismatch(before, after);
    if (prefix < 0) {
      return "";
    }
    int changedLine = Lines.start(before, prefix);
    int start = changedLine;
    int oldEnd = before.length - commonSuffix(before, after, changedLine);
    for (int i = 0; i < CONTEXT_LINES && start > 0; i++) {
      start = Lines.start(before, start - 1);
    }
    for (int i = 0; i <= CONTEXT_LINES; i++) {
      oldEnd = Lines.end(before, oldEnd);
    }
    List<String> oldLines = lines(before, start, oldEnd);
    List<String> newLines = lines(after, start, oldEnd + after.length - before.length);
    String header = "--- " + oldLabel + "\n+++ " + newLabel;
    if (oldLines == null || newLines == null) {
      return header
          + "\n[The change, from line "
          + Lines.number(before, prefix)
          + ", spans too much to show: "
          + before.length
          + " bytes become "
          + after.length
          + ".]";
    }
    return header
        + new UnifiedDiff(oldLines, newLines, Lines.number(before, start), maxChars).render();
  }

  private static int commonSuffix(byte[] before, byte[] after, int from) {
    int most = Math.min(before.length, after.length) - from;
    int length = 0;
    for (int step = 256; step > 0; step /= 16) {
      while (length + step <= most
          && Arrays.equals(
              before,
              before.length - length - step,
              before.length - length,
              after,
              after.length - length - step,
              after.length - length)) {
        length += step;
      }
    }
    return length;
  }

  /** Null if there are too many to compare. */
  private static @Nullable List<String> lines(byte[] text, int from, int to) {
    if (to - from > MAX_REGION_BYTES) {
      return null;
    }
    String region = new String(text, from, to - from, ISO_8859_1);
    List<String> lines = new ArrayList<>();
    for (int start = 0; start < region.length(); ) {
      if (lines.size() == MAX_REGION_LINES) {
        return null;
      }
      int feed = region.indexOf('\n', start);
      int end = feed < 0 ? region.length() : feed + 1;
      lines.add(region.substring(start, end));
      start = end;
    }
    return lines;
  }

  private String render() {
    List<Delta> deltas = LineMatching.deltas(before, after);
    int first = 0;
    for (int next = 1; next <= deltas.size(); next++) {
      if (next == deltas.size()
          || deltas.get(next).oldFrom() - deltas.get(next - 1).oldTo() > 2 * CONTEXT_LINES) {
        hunk(deltas.subList(first, next));
        first = next;
      }
    }
    if (linesLeftOut > 0) {
      text.append("\n[").append(linesLeftOut).append(" more lines of the diff are not shown.]");
    }
    return text.toString();
  }

  private void hunk(List<Delta> deltas) {
    Delta first = deltas.get(0);
    Delta last = deltas.get(deltas.size() - 1);
    int lead = Math.min(CONTEXT_LINES, first.oldFrom());
    int trail = Math.min(CONTEXT_LINES, before.size() - last.oldTo());
    if (text.length() < maxChars) {
      text.append("\n@@ -").append(range(first.oldFrom() - lead, last.oldTo() + trail));
      text.append(" +").append(range(first.newFrom() - lead, last.newTo() + trail)).append(" @@");
    }
    int next = first.oldFrom() - lead;
    for (Delta delta : deltas) {
      int focus = firstDifference(delta);
      append(' ', before.subList(next, delta.oldFrom()), 0);
      append('-', before.subList(delta.oldFrom(), delta.oldTo()), focus);
      append('+', after.subList(delta.newFrom(), delta.newTo()), focus);
      next = delta.oldTo();
    }
    append(' ', before.subList(next, next + trail), 0);
  }

  private String range(int from, int to) {
    return (firstLine + from - (from == to ? 1 : 0)) + "," + (to - from);
  }

  private int firstDifference(Delta delta) {
    if (delta.oldFrom() == delta.oldTo() || delta.newFrom() == delta.newTo()) {
      return 0;
    }
    return Arrays.mismatch(
        before.get(delta.oldFrom()).getBytes(ISO_8859_1),
        after.get(delta.newFrom()).getBytes(ISO_8859_1));
  }

  /** Of a long first line, the part around the byte at {@code focus} is shown. */
  private void append(char sign, List<String> lines, int focus) {
    for (int i = 0; i < lines.size(); i++) {
      if (text.length() >= maxChars) {
        linesLeftOut += lines.size() - i;
        return;
      }
      byte[] line = lines.get(i).getBytes(ISO_8859_1);
      boolean ended = line[line.length - 1] == '\n';
      int length = ended ? line.length - 1 : line.length;
      int from =
          i == 0 && length > MAX_LINE_BYTES ? boundary(line, focus - MAX_LINE_BYTES / 10) : 0;
      int to = length - from > MAX_LINE_BYTES ? boundary(line, from + MAX_LINE_BYTES) : length;
      text.append('\n').append(sign).append(gap(from));
      text.append(new String(line, from, to - from, UTF_8)).append(gap(length - to));
      if (!ended) {
        text.append("\n\\ No newline at end of file");
      }
    }
  }

  /** Moves back to the start of a character. */
  private static int boundary(byte[] line, int position) {
    int start = Math.max(0, position);
    while (start > 0 && start > position - 3 && (line[start] & 0xC0) == 0x80) {
      start--;
    }
    return start;
  }

  private static String gap(int bytes) {
    return bytes == 0 ? "" : "[" + bytes + " bytes not shown]";
  }
}
