package dev.toolhost.tools.search;

import dev.toolhost.tools.search.regex.Bytes;
import dev.toolhost.tools.search.regex.Finder;
import dev.toolhost.tools.search.regex.Regex;
import dev.toolhost.tools.search.walk.Entry;
import dev.toolhost.tools.search.walk.Finding;
import dev.toolhost.tools.search.walk.Findings;
import dev.toolhost.tools.search.walk.Visitor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Searches one file after another, on one thread, in bounded memory. */
final class FileSearch implements Visitor {
  /** The largest file that a match may span the lines of. */
  static final int MAX_WHOLE_BYTES = 30 << 20;

  /** A longer line is searched piece by piece. */
  private static final int MAX_HELD_LINE = 1 << 20;

  /** Nearly every binary format has a NUL this early. */
  private static final int SNIFF_BYTES = 256;

  private final boolean spansLines;
  private final Finder finder;
  private final Report.Format format;
  private final TextWindow window = new TextWindow();
  private boolean skipsBinary;

  FileSearch(Regex regex, Report.Format format) {
    this.spansLines = regex.spansLines();
    this.finder = regex.newFinder();
    this.format = format;
  }

  @Override
  public void visit(Entry file, Findings findings) throws IOException {
    Finding.Reason skipped =
        switch (file.kind()) {
          case FILE -> search(file, findings);
          case LINK -> Finding.Reason.LINK;
          default -> Finding.Reason.SPECIAL;
        };
    if (skipped != null) {
      findings.add(new Finding.Skipped(skipped, file.label()));
    }
  }

  /** Returns why the file, or the rest of it, was not searched. */
  private Finding.@Nullable Reason search(Entry file, Findings findings) throws IOException {
    skipsBinary = !file.isNamed();
    try (window) {
      window.open(file);
      if (isBinary(0, Math.min(SNIFF_BYTES, window.length()))) {
        return Finding.Reason.BINARY;
      }
      Report report = new Report(format, file, findings);
      Finding.Reason skipped =
          spansLines ? searchWhole(report, findings) : searchLines(report, findings);
      report.finish();
      return skipped;
    }
  }

  private boolean isBinary(int from, int to) {
    return skipsBinary && Bytes.indexOf(window.bytes(), '\0', from, to) >= 0;
  }

  private Finding.@Nullable Reason searchLines(Report report, Findings findings)
      throws IOException {
    int examined = 0;
    while (true) {
      window.endLastLine();
      int length = window.length();
      int end = Bytes.lineStart(window.bytes(), examined, length);
      end = end == examined ? 0 : end;
      finder.reset(window.bytes(), end);
      int hit = finder.findInLines(0);
      // A last chunk with no match gives nothing either way, so it is spared this second pass.
      if ((hit >= 0 || !window.atEnd()) && isBinary(examined, length)) {
        return Finding.Reason.BINARY;
      }
      reportLines(hit, end, report);
      if (window.atEnd() || report.isComplete()) {
        return null;
      }
      findings.checkWanted();
      window.discard(end);
      if (window.length() < MAX_HELD_LINE) {
        examined = window.length();
        window.fill();
      } else if (searchLongLine(report, findings)) {
        examined = 0;
      } else {
        return Finding.Reason.BINARY;
      }
    }
  }

  private void reportLines(int firstHit, int end, Report report) {
    byte[] bytes = window.bytes();
    int next = 0;
    for (int hit = firstHit; hit >= 0; hit = finder.findInLines(next)) {
      report.countMatch();
      if (report.isComplete()) {
        return;
      }
      int start = Bytes.lineStart(bytes, next, hit);
      report.otherLines(bytes, next, start, true);
      next = Bytes.indexOf(bytes, '\n', hit, end) + 1;
      report.matchingLine(bytes, start, next - 1, hit);
    }
    report.otherLines(bytes, next, end, !window.atEnd());
  }

  /** Consumes the line with which the window begins. Returns false if it is binary. */
  private boolean searchLongLine(Report report, Findings findings) throws IOException {
    Excerpt.Window shown = Excerpt.window(window.bytes(), 0, window.length(), 0, 0);
    boolean matched = false;
    long passed = 0;
    int from = 0;
    finder.startLine();
    while (true) {
      window.endLastLine();
      byte[] bytes = window.bytes();
      int newline = Bytes.indexOf(bytes, '\n', from, window.length());
      // A piece stops short of the window's end, so that a match has text to show after it.
      int to = newline >= 0 ? newline + 1 : pieceEnd(from);
      if (isBinary(from, to)) {
        return false;
      }
      finder.reset(bytes, window.length());
      int hit = matched ? -1 : finder.continueLine(from, to);
      if (hit >= 0) {
        matched = true;
        report.countMatch();
        shown = Excerpt.window(bytes, 0, newline >= 0 ? newline : window.length(), hit, passed);
      }
      if (newline >= 0) {
        report.line(shown.text(passed + newline), matched);
        window.discard(to);
        return true;
      }
      findings.checkWanted();
      from = Excerpt.LEAD + 3;
      passed += to - from;
      window.discard(to - from);
      window.fill();
    }
  }

  private int pieceEnd(int from) {
    return Bytes.characterStart(window.bytes(), from, window.length() - Excerpt.LEAD);
  }

  private Finding.@Nullable Reason searchWhole(Report report, Findings findings)
      throws IOException {
    fillTo(MAX_HELD_LINE);
    if (!window.atEnd()) {
      findings.awaitTurn();
      fillTo(MAX_WHOLE_BYTES);
    }
    if (isBinary(0, window.length())) {
      return Finding.Reason.BINARY;
    }
    if (!window.atEnd()) {
      return Finding.Reason.TOO_LARGE;
    }
    searchSpans(report, findings);
    return null;
  }

  private void fillTo(int length) throws IOException {
    while (!window.atEnd() && window.length() <= length) {
      window.fill();
    }
  }

  private void searchSpans(Report report, Findings findings) {
    int length = window.length();
    window.endLastLine();
    byte[] bytes = window.bytes();
    int end = window.length();
    finder.reset(bytes, length);
    int next = 0;
    int from = 0;
    while (from <= length && !report.isComplete()) {
      findings.checkWanted();
      Finder.Span span = finder.findSpan(from);
      if (span == null || span.start() == end) {
        break;
      }
      report.countMatch();
      if (span.start() >= next) {
        int start = Bytes.lineStart(bytes, next, span.start());
        report.otherLines(bytes, next, start, true);
        next = start;
      }
      while (next <= Math.max(span.start(), span.end() - 1)) {
        int newline = Bytes.indexOf(bytes, '\n', next, end);
        report.matchingLine(bytes, next, newline, span.start() + Excerpt.LEAD / 2);
        next = newline + 1;
      }
      from = span.end() > span.start() ? span.end() : next;
    }
    report.otherLines(bytes, next, end, false);
  }
}
