package dev.toolhost.app.dialog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.Shortened;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Elapsed;
import dev.toolhost.app.render.Palette;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A running call's latest output, progress and elapsed time, redrawn in place and erased at the
 * end. A call that ends quickly draws nothing.
 */
final class LiveView implements AutoCloseable {
  private static final long QUIET_MILLIS = 400;
  private static final long FRAME_MILLIS = 100;
  private static final int TAIL_LINES = 8;
  private static final int TAIL_CHARS = 8_000;
  private static final int LINE_CHARS = 400;
  private static final int BAR_CELLS = 20;
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final String ERASE = "\r\033[J";

  private final OutputStream terminal;
  private final Palette palette;

  private final Supplier<List<String>> footer;
  private final StringBuilder tail = new StringBuilder();
  private long startedNanos = System.nanoTime();
  private long pausedNanos;
  private long quietSinceNanos = startedNanos;
  private String progress = "";
  private boolean drawn;
  private boolean paused;
  private boolean closed;

  /** The footer's lines, which must be safe to show, go below the rest. */
  LiveView(OutputStream terminal, Palette palette, Supplier<List<String>> footer) {
    this.terminal = terminal;
    this.palette = palette;

    this.footer = footer;
  }

  void start() {
    DaemonThreads.start("toolhost-progress", this::paint);
  }

  synchronized void output(String text) {
    tail.append(text);
    tail.delete(0, Math.max(0, tail.length() - TAIL_CHARS));
  }

  synchronized void progress(double done, @Nullable Double total, @Nullable String message) {
    if (total != null && total > 0) {
      double share = Math.max(0, Math.min(1, done / total));
      int full = (int) (share * BAR_CELLS);
      progress =
          palette.cyan("█".repeat(full))
              + palette.dim("░".repeat(BAR_CELLS - full))
              + " "
              + (int) (share * 100)
              + "%";
    } else {
      progress = done == Math.rint(done) ? Long.toString((long) done) : Double.toString(done);
    }
    progress += message == null ? "  " : " " + clipped(message) + "  ";
  }

  /** Clears the screen for a question. The time until {@link #resume} is not the call's. */
  synchronized void pause() {
    paused = true;
    pausedNanos = System.nanoTime();
    erase();
  }

  synchronized void resume() {
    paused = false;
    quietSinceNanos = System.nanoTime();
    startedNanos += quietSinceNanos - pausedNanos;
  }

  @Override
  public synchronized void close() {
    closed = true;
    erase();
    notifyAll();
  }

  private synchronized void paint() {
    try {
      while (!closed) {
        wait(FRAME_MILLIS);
        if (!closed && !paused && millisSince(quietSinceNanos) >= QUIET_MILLIS) {
          draw();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void draw() {
    List<String> lines = new ArrayList<>();
    List<String> output = tail.toString().lines().toList();
    for (String line : output.subList(Math.max(0, output.size() - TAIL_LINES), output.size())) {
      lines.add(palette.dim("  │ ") + clipped(line.replace("\t", "    ")));
    }
    long millis = millisSince(startedNanos);
    char spinner = SPINNER.charAt((int) (millis / FRAME_MILLIS % SPINNER.length()));
    lines.add(
        palette.cyan(spinner + " ")
            + Elapsed.of(Duration.ofMillis(millis))
            + "  "
            + progress
            + palette.dim("Ctrl-C cancels"));
    lines.addAll(footer.get());
    // With wrapping off, a line is one row at any width. The cursor rests on an empty row above
    // the view, where a warning or an echoed key does no harm.
    write(ERASE + "\033[?7l\n" + String.join("\n", lines) + "\033[" + lines.size() + "A\r\033[?7h");
    drawn = true;
  }

  private static String clipped(String text) {
    return ControlCharacters.oneLine(Shortened.to(text, LINE_CHARS, ""));
  }

  private static long millisSince(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
  }

  private void erase() {
    if (drawn) {
      write(ERASE);
      drawn = false;
    }
  }

  private void write(String text) {
    try {
      terminal.write(text.getBytes(UTF_8));
      terminal.flush();
    } catch (IOException gone) {
      closed = true;
    }
  }
}
