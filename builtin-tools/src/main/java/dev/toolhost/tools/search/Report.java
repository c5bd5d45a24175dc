package dev.toolhost.tools.search;

import dev.toolhost.tools.search.regex.Bytes;
import dev.toolhost.tools.search.walk.Entry;
import dev.toolhost.tools.search.walk.Finding;
import dev.toolhost.tools.search.walk.Findings;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Is told of each line of one file in turn, and makes the rows that the output mode asks for. */
final class Report {
  /** How matches are shown. The last two are numbers of context lines. */
  record Format(Grep.Mode mode, boolean paths, boolean numbers, int before, int after) {}

  private final Format format;
  private final Entry file;
  private final Findings findings;
  private final Deque<String> recent = new ArrayDeque<>(0);
  private @Nullable String label;
  private long line = 1;
  private long lastShown = -1;
  private long matches;
  private int afterLeft;

  Report(Format format, Entry file, Findings findings) {
    this.format = format;
    this.file = file;
    this.findings = findings;
  }

  /** Whether the rest of the file can change nothing. */
  boolean isComplete() {
    return matches > 0 && format.mode() == Grep.Mode.FILES;
  }

  void countMatch() {
    matches++;
  }

  /** A line that is part of a match, from its start to its newline. */
  void matchingLine(byte[] bytes, int start, int end, int focus) {
    if (format.mode() == Grep.Mode.CONTENT) {
      line(Excerpt.of(bytes, start, end, focus), true);
    }
  }

  /** Whole lines with no match. Unless more may follow, only those needed as context are read. */
  void otherLines(byte[] bytes, int from, int to, boolean moreMayFollow) {
    int start = from;
    while (afterLeft > 0 && start < to) {
      start = otherLine(bytes, start, to);
    }
    if (!moreMayFollow || format.mode() != Grep.Mode.CONTENT) {
      return;
    }
    int kept = to;
    for (int i = 0; i < format.before() && kept > start; i++) {
      kept = Bytes.lineStart(bytes, start, kept - 1);
    }
    line += Bytes.count(bytes, '\n', start, kept);
    while (kept < to) {
      kept = otherLine(bytes, kept, to);
    }
  }

  private int otherLine(byte[] bytes, int start, int to) {
    int end = Bytes.indexOf(bytes, '\n', start, to);
    line(Excerpt.of(bytes, start, end, start), false);
    return end + 1;
  }

  void line(String text, boolean isMatch) {
    if (format.mode() != Grep.Mode.CONTENT) {
      return;
    }
    if (isMatch) {
      while (!recent.isEmpty()) {
        show(line - recent.size(), '-', recent.remove());
      }
      show(line, ':', text);
      afterLeft = format.after();
    } else if (afterLeft > 0) {
      show(line, '-', text);
      afterLeft--;
    } else {
      recent.add(text);
      if (recent.size() > format.before()) {
        recent.remove();
      }
    }
    line++;
  }

  private void show(long number, char separator, String text) {
    StringBuilder row = new StringBuilder(text.length() + 100);
    if (format.paths()) {
      row.append(label()).append(separator);
    }
    if (format.numbers()) {
      row.append(number).append(separator);
    }
    boolean afterGap = format.before() + format.after() > 0 && number != lastShown + 1;
    findings.add(new Finding.Row(row.append(text).toString(), afterGap));
    lastShown = number;
  }

  void finish() {
    if (matches > 0 && format.mode() != Grep.Mode.CONTENT) {
      String row = format.mode() == Grep.Mode.COUNT ? label() + ":" + matches : label();
      findings.add(new Finding.Row(row, false));
    }
  }

  private String label() {
    if (label == null) {
      label = Page.oneLine(file.label());
    }
    return label;
  }
}
