package dev.toolhost.mcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A transport's HTTP exchanges, each on its own thread, so that any can be broken off. */
final class HttpJobs {
  /** What a job does. */
  interface Work {
    void run(Job job) throws FaultException, IOException, InterruptedException;
  }

  private final HttpSender sender;
  private final ExecutorService threads;
  private final Set<Job> running = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  HttpJobs(HttpSender sender, ExecutorService threads) {
    this.sender = sender;
    this.threads = threads;
  }

  /**
   * Starts a job.
   *
   * @param requestId what {@link #abort} knows it by; null for one that no request waits for
   * @param mustFinish {@link #close} gives it a moment, as a cancellation needs
   */
  Job start(@Nullable JsonNode requestId, boolean mustFinish, Work work, Consumer<Fault> onFault) {
    Job job = new Job(requestId, mustFinish);
    running.add(job);
    if (closed) {
      job.abort();
    }
    threads.execute(() -> job.run(work, onFault));
    return job;
  }

  void abort(JsonNode requestId) {
    for (Job job : running) {
      if (requestId.equals(job.requestId)) {
        job.abort();
      }
    }
  }

  /** Waits, at most this long in all, for the jobs that must finish. */
  void settle(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      for (Job job : running) {
        if (job.mustFinish) {
          job.done.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void close() {
    closed = true;
    running.forEach(Job::abort);
  }

  /** One exchange, perhaps over several requests. */
  final class Job {
    private final @Nullable JsonNode requestId;
    private final boolean mustFinish;
    private final CountDownLatch done = new CountDownLatch(1);
    private @Nullable Thread thread;
    private @Nullable HttpReply reply;
    private boolean aborted;

    private Job(@Nullable JsonNode requestId, boolean mustFinish) {
      this.requestId = requestId;
      this.mustFinish = mustFinish;
    }

    CountDownLatch done() {
      return done;
    }

    /** The reply is closed by the next request, or when the job ends. */
    HttpReply send(HttpSender.Spec spec) throws FaultException, InterruptedException {
      hold(null);
      HttpReply next = sender.send(spec);
      hold(next);
      return next;
    }

    private synchronized void hold(@Nullable HttpReply next) throws InterruptedException {
      if (reply != null) {
        reply.close();
      }
      reply = next;
      if (aborted) {
        throw new InterruptedException();
      }
    }

    /** Breaks the job off after a while, unless it has ended by then. */
    void abortAfter(Duration delay) {
      CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::abort);
    }

    /** Reading a body ignores interrupts on Java 17, so the body is closed as well. */
    private synchronized void abort() {
      aborted = true;
      if (reply != null) {
        reply.close();
      }
      if (thread != null) {
        thread.interrupt();
      }
    }

    private void run(Work work, Consumer<Fault> onFault) {
      synchronized (this) {
        thread = Thread.currentThread();
      }
      try {
        // An abort that came before now had no thread to interrupt.
        hold(null);
        work.run(this);
      } catch (FaultException e) {
        onFault.accept(e.fault());
      } catch (IOException e) {
        onFault.accept(
            new Fault.Broken("dropped the connection before answering: " + HttpAccess.reason(e)));
      } catch (InterruptedException e) {
        onFault.accept(new Fault.Broken("was disconnected before answering"));
      } catch (RuntimeException | OutOfMemoryError e) {
        onFault.accept(new Fault.Broken("could not be asked: " + e));
      } finally {
        finish();
      }
    }

    private synchronized void finish() {
      thread = null;
      abort();
      reply = null;
      running.remove(this);
      done.countDown();
    }
  }
}
