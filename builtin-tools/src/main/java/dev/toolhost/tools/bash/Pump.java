package dev.toolhost.tools.bash;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.SessionState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Gives a process its input, then copies its output to a sink, on a thread of its own. */
final class Pump implements Runnable {
  /** One read empties a full pipe. */
  private static final int BUFFER_SIZE = 1 << 16;

  private static final int LONGEST_CHARACTER = 4;

  /** A session's commands share threads, since a script waits for its pump to start. */
  private static final class Threads implements AutoCloseable {
    final ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            new DaemonThreads("toolhost-bash-output"));

    /** Not a shutdown, which would leave a shell that is starting just now without its script. */
    @Override
    public void close() {
      pool.setKeepAliveTime(0, TimeUnit.SECONDS);
    }
  }

  private final Process process;
  private final byte[] input;
  private final CountDownLatch ended = new CountDownLatch(1);

  /** Goes up as each read starts and again as it ends, so it is odd during a read. */
  private final AtomicLong steps = new AtomicLong();

  private Sink sink;

  Pump(Process process, byte[] input, Sink sink) {
    this.process = process;
    this.input = input;
    this.sink = sink;
  }

  void start(SessionState session) {
    session.value(Threads.class, Threads::new).pool.execute(this);
  }

  @Override
  public void run() {
    InputStream output = process.getInputStream();
    // The JDK takes this monitor to close the pipe when the process exits. Holding it from before
    // the script starts keeps the pipe open for what the script leaves running.
    synchronized (output) {
      try {
        feed();
        copy(output);
      } catch (IOException closed) {
        // The tree was ended and its streams closed.
      } finally {
        ended.countDown();
      }
    }
  }

  synchronized void redirect(Sink next) {
    sink = next;
  }

  boolean awaitEnd(Duration limit) throws InterruptedException {
    return ended.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  /**
   * Waits until what is in the pipe now has reached the sink, however slow the sink is: that is,
   * until a later read has been passed on, or one read has found nothing for the quiet time.
   */
  void awaitCaughtUp(Duration quiet) throws InterruptedException {
    long first = steps.get();
    long before = first;
    while (!awaitEnd(quiet)) {
      long now = steps.get();
      if (now - first > 3 || (now == before && now % 2 == 1)) {
        return;
      }
      before = now;
    }
  }

  private void feed() {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input);
    } catch (IOException exitedEarly) {
      // Its exit code and its output say why.
    }
  }

  private void copy(InputStream output) throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE + LONGEST_CHARACTER];
    int held = 0;
    while (true) {
      steps.incrementAndGet();
      int read = output.read(buffer, held, BUFFER_SIZE);
      steps.incrementAndGet();
      if (read < 0) {
        deliver(buffer, held);
        return;
      }
      int filled = held + read;
      held = unfinishedCharacter(buffer, filled);
      deliver(buffer, filled - held);
      System.arraycopy(buffer, filled - held, buffer, 0, held);
    }
  }

  private synchronized void deliver(byte[] bytes, int length) {
    if (length > 0) {
      sink.accept(bytes, length);
    }
  }

  /** How many bytes at the end begin a UTF-8 character that they do not finish. */
  private static int unfinishedCharacter(byte[] bytes, int end) {
    for (int back = 1; back < LONGEST_CHARACTER && back <= end; back++) {
      int leadingOnes = Integer.numberOfLeadingZeros(~(bytes[end - back] << 24));
      if (leadingOnes != 1) {
        return leadingOnes > back ? back : 0;
      }
    }
    return 0;
  }
}
