package dev.toolhost.tools.search;

import dev.toolhost.api.Output;
import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.search.walk.Finding;
import dev.toolhost.tools.search.walk.Walk;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the rows that {@code offset} and {@code head_limit} select, then what was left out. */
final class Page {
  private static final int EXAMPLES = 3;
  private static final int FLUSH_CHARS = 16 << 10;

  private static final class Tally {
    final List<String> examples = new ArrayList<>();
    long count;
  }

  private final Output output;
  private final long first;
  private final long end;
  private final StringBuilder pending = new StringBuilder();
  private final Map<Finding.Reason, Tally> skipped = new EnumMap<>(Finding.Reason.class);
  private long rows;

  /** A limit of zero is no limit. */
  Page(Output output, @Nullable Integer offset, int limit) {
    this.output = output;
    this.first = Objects.requireNonNullElse(offset, 0);
    this.end = limit == 0 ? Long.MAX_VALUE : first + limit;
  }

  /** Keeps a file's name from passing for several rows. */
  static String oneLine(String path) {
    return path.indexOf('\n') < 0 ? path : path.replace("\n", "\\n");
  }

  /** Returns false on the first row that does not fit. */
  boolean add(Finding finding) {
    if (finding instanceof Finding.Skipped skip) {
      Tally tally = skipped.computeIfAbsent(skip.reason(), reason -> new Tally());
      if (tally.count++ < EXAMPLES) {
        tally.examples.add(oneLine(skip.path()));
      }
      return true;
    }
    if (rows >= first && rows < end) {
      write((Finding.Row) finding);
    }
    return ++rows <= end;
  }

  private void write(Finding.Row row) {
    if (rows > first) {
      pending.append(row.afterGap() ? "\n--\n" : "\n");
    }
    pending.append(row.text());
    if (pending.length() > FLUSH_CHARS) {
      output.append(pending.toString());
      pending.setLength(0);
    }
  }

  ToolResult finish(String whenEmpty) {
    if (rows <= first) {
      pending.append(
          rows == 0
              ? whenEmpty
              : "Nothing at offset " + first + ": the results end at " + rows + ".");
    }
    List<String> notes = new ArrayList<>();
    if (rows > end) {
      notes.add(
          "[Truncated: showing results "
              + (first + 1)
              + " to "
              + end
              + ". For more, set offset="
              + end
              + ", or head_limit=0 for all.]");
    }
    skipped.forEach(
        (reason, tally) ->
            notes.add("[Skipped " + tally.count + " " + describe(reason, tally) + ".]"));
    if (!notes.isEmpty()) {
      pending.append("\n\n").append(String.join("\n", notes));
    }
    output.append(pending.toString());
    return output.finish();
  }

  private static String describe(Finding.Reason reason, Tally tally) {
    String names = String.join(", ", tally.examples) + (tally.count > EXAMPLES ? " and more" : "");
    return switch (reason) {
      case IGNORED -> "that git ignores; set include_ignored to search them";
      case DENIED -> "that permissions do not let this call read";
      case BINARY -> "with binary content; give one as path to search it";
      case LINK -> "behind a symbolic link; give one as path to follow it: " + names;
      case SPECIAL -> "of another kind than a file, such as a pipe or device: " + names;
      case TOO_LARGE ->
          "over " + (FileSearch.MAX_WHOLE_BYTES >> 20) + " MiB; search without multiline: " + names;
      case CROWDED ->
          "with over "
              + Walk.MAX_PER_FOLDER
              + " entries in one folder; name a file or folder inside, or use Bash: "
              + names;
      case UNREADABLE -> "that could not be read: " + names;
    };
  }
}
