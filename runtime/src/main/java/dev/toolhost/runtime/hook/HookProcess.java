package dev.toolhost.runtime.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.ToolException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One running hook. Its pipes are polled, not read to their end, because something that it left in
 * the background may hold them open.
 */
final class HookProcess {
  private static final int MAX_OUTPUT_MEBIBYTES = 16;
  private static final int FITS_A_PIPE = 4096;
  private static final int POLL_MILLIS = 5;

  private final Hook hook;
  private final ChildProcess child;
  private final long startedNanos = System.nanoTime();
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final ByteArrayOutputStream errors = new ByteArrayOutputStream();
  private @Nullable Reply reply;

  HookProcess(Hook hook, ChildProcess child, byte[] input) {
    this.hook = hook;
    this.child = child;
    if (input.length <= FITS_A_PIPE) {
      send(input);
    } else {
      inBackground(() -> send(input));
    }
  }

  static Thread inBackground(Runnable work) {
    return DaemonThreads.start("toolhost-hook", work);
  }

  private void send(byte[] input) {
    try (OutputStream in = child.process().getOutputStream()) {
      in.write(input);
    } catch (IOException brokenPipe) {
      // A hook need not read its input.
    }
  }

  /** Waits for all of them, and gives their replies in the same order. An interrupt ends them. */
  static List<Reply> await(List<HookProcess> running) throws InterruptedException {
    try {
      while (true) {
        HookProcess unfinished = null;
        boolean heard = false;
        for (HookProcess process : running) {
          heard |= process.reply == null && process.poll();
          unfinished = process.reply == null ? process : unfinished;
        }
        if (unfinished == null) {
          return running.stream().map(process -> Objects.requireNonNull(process.reply)).toList();
        }
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        unfinished.child.process().waitFor(heard ? 0 : POLL_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      running.forEach(process -> process.child.close());
      throw e;
    }
  }

  /** Whether there was more output. */
  private boolean poll() {
    Process process = child.process();
    // Asked first: once it has exited, everything that it wrote is there to be taken.
    boolean exited = !process.isAlive();
    try {
      boolean heard =
          take(process.getInputStream(), output) + take(process.getErrorStream(), errors) > 0;
      if (output.size() + errors.size() > MAX_OUTPUT_MEBIBYTES << 20) {
        fail("printed more than " + MAX_OUTPUT_MEBIBYTES + " MiB and was stopped");
      } else if (exited) {
        reply =
            Reply.exited(hook, process.exitValue(), output.toString(UTF_8), errors.toString(UTF_8));
      } else if (System.nanoTime() - startedNanos > hook.timeout().toNanos()) {
        fail(
            "timed out after "
                + BigDecimal.valueOf(hook.timeout().toMillis(), 3)
                    .stripTrailingZeros()
                    .toPlainString()
                + " s");
      }
      return heard;
    } catch (IOException e) {
      fail("could not be heard: " + ToolException.reason(e));
      return false;
    }
  }

  private static int take(InputStream from, ByteArrayOutputStream to) throws IOException {
    byte[] ready = from.readNBytes(from.available());
    to.writeBytes(ready);
    return ready.length;
  }

  private void fail(String failure) {
    child.close();
    reply = Reply.failed(hook, failure);
  }

  ChildProcess child() {
    return child;
  }
}
