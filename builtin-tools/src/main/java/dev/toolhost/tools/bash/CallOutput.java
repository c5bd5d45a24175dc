package dev.toolhost.tools.bash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Caller;
import dev.toolhost.api.Output;

/** Sends a command's output to the call's result, and to a caller who watches it appear. */
final class CallOutput implements Sink {
  // A flood is sampled for the caller, who would otherwise slow the command to their own pace.
  private static final long WINDOW_NANOS = 250_000_000;
  private static final int BYTES_PER_WINDOW = 1 << 15;

  private final Output output;
  private final Caller caller;
  private final boolean watched;
  private boolean atLineStart = true;
  private boolean empty = true;
  private long windowStart = System.nanoTime();
  private long shownInWindow;
  private boolean skipping;

  CallOutput(Output output, Caller caller) {
    this.output = output;
    this.caller = caller;
    this.watched = caller.wantsProgress();
  }

  @Override
  public synchronized void accept(byte[] bytes, int length) {
    output.append(bytes, 0, length);
    empty = false;
    atLineStart = bytes[length - 1] == '\n';
    if (watched) {
      show(bytes, length);
    }
  }

  synchronized boolean isEmpty() {
    return empty;
  }

  /** Adds text, unless it is empty, on a line of its own. */
  synchronized void line(String text) {
    if (!text.isEmpty()) {
      byte[] bytes = ((atLineStart ? "" : "\n") + text.stripTrailing() + "\n").getBytes(UTF_8);
      accept(bytes, bytes.length);
    }
  }

  private void show(byte[] bytes, int length) {
    long now = System.nanoTime();
    if (now - windowStart > WINDOW_NANOS) {
      windowStart = now;
      shownInWindow = 0;
    }
    if (shownInWindow < BYTES_PER_WINDOW) {
      shownInWindow += length;
      skipping = false;
      caller.liveOutput(new String(bytes, 0, length, UTF_8));
    } else if (!skipping) {
      skipping = true;
      caller.liveOutput("\n[... too fast to show; see the result ...]\n");
    }
  }
}
