package dev.toolhost.tools.search.walk;

import dev.toolhost.api.DaemonThreads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a tree of jobs on several threads, and delivers their findings in the order in which one
 * thread would have made them. Work that runs ahead waits once its findings take too much memory.
 */
final class OrderedWork {
  private static final int MAX_THREADS = 8;
  private static final int MAX_HELD_CHARS = 2 << 20;
  private static final int REPORT_CHARS = 16 << 10;
  private static final int CHARS_PER_FINDING = 40;

  /** A search this small ends before another thread could start. */
  private static final int JOBS_BEFORE_THREADS = 4;

  /** Reports its findings, and returns the jobs whose findings come straight after them. */
  @FunctionalInterface
  interface Job {
    List<Job> run(Visitor visitor, Findings findings);
  }

  /** A job's place in the order of delivery. */
  private final class Slot implements Findings {
    final Job job;
    final List<Finding> found = new ArrayList<>();
    @Nullable Slot next;
    int chars;
    int charsCounted;
    boolean taken;
    boolean done;

    Slot(Job job, @Nullable Slot next) {
      this.job = job;
      this.next = next;
    }

    @Override
    public void add(Finding finding) {
      found.add(finding);
      chars += CHARS_PER_FINDING + (finding instanceof Finding.Row row ? row.text().length() : 0);
      if (chars - charsCounted > REPORT_CHARS) {
        report(this);
        checkWanted();
      }
    }

    @Override
    public void awaitTurn() {
      synchronized (OrderedWork.this) {
        while (!stopped && !equals(head)) {
          await();
        }
      }
      checkWanted();
    }

    @Override
    public void checkWanted() {
      if (stopped || Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
    }
  }

  private final Supplier<Visitor> visitors;
  private final Predicate<Finding> sink;
  private final Deque<Slot> waiting = new ArrayDeque<>();
  private final List<Thread> threads = new ArrayList<>();
  private @Nullable Slot head;
  private @Nullable Throwable failure;
  private int heldChars;
  private long jobs;
  private boolean threadsStarted;
  private volatile boolean stopped;

  /** The sink is called by one thread at a time, and returns false once it wants no more. */
  OrderedWork(Supplier<Visitor> visitors, Predicate<Finding> sink) {
    this.visitors = visitors;
    this.sink = sink;
  }

  /** Works on the calling thread too. The sink is not called once this has returned. */
  void run(Job first) throws InterruptedException {
    head = new Slot(first, null);
    work();
    synchronized (this) {
      threads.forEach(Thread::interrupt);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (failure instanceof Error error) {
        throw error;
      }
      if (failure != null) {
        throw new IllegalStateException("The search failed: " + failure, failure);
      }
    }
  }

  private void work() {
    try {
      Visitor visitor = visitors.get();
      Slot slot = take();
      while (slot != null) {
        slot.checkWanted();
        slot = finishAndTake(slot, slot.job.run(visitor, slot));
      }
    } catch (CancellationException unwanted) {
      stop(null);
    } catch (RuntimeException | Error e) {
      stop(e);
    }
  }

  private synchronized void stop(@Nullable Throwable cause) {
    failure = stopped ? failure : cause;
    stopped = true;
    notifyAll();
  }

  /** Whoever moves the head takes it, so that the job that others wait for is always running. */
  private synchronized @Nullable Slot finishAndTake(Slot slot, List<Job> following) {
    for (int i = following.size() - 1; i >= 0; i--) {
      Slot added = new Slot(following.get(i), slot.next);
      slot.next = added;
      waiting.push(added);
    }
    slot.done = true;
    count(slot);
    while (head != null && head.done) {
      deliver(head);
      head = head.next;
    }
    stopped |= head == null;
    jobs += following.size();
    if (!stopped && !threadsStarted && jobs > JOBS_BEFORE_THREADS) {
      startThreads();
    }
    notifyAll();
    return take();
  }

  private void startThreads() {
    threadsStarted = true;
    for (int i = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()); i > 1; i--) {
      threads.add(DaemonThreads.start("toolhost-search", this::work));
    }
  }

  private synchronized @Nullable Slot take() {
    while (!stopped) {
      while (!waiting.isEmpty() && waiting.element().taken) {
        waiting.pop();
      }
      Slot slot = head;
      if (slot == null || slot.taken) {
        slot = heldChars > MAX_HELD_CHARS ? null : waiting.poll();
      }
      if (slot != null) {
        slot.taken = true;
        return slot;
      }
      await();
    }
    return null;
  }

  private synchronized void report(Slot slot) {
    count(slot);
    while (!stopped && !slot.equals(head) && heldChars > MAX_HELD_CHARS) {
      await();
    }
    if (slot.equals(head)) {
      deliver(slot);
      notifyAll();
    }
  }

  private void count(Slot slot) {
    heldChars += slot.chars - slot.charsCounted;
    slot.charsCounted = slot.chars;
  }

  private synchronized void deliver(Slot slot) {
    for (int i = 0; i < slot.found.size() && !stopped; i++) {
      if (!sink.test(slot.found.get(i))) {
        stopped = true;
      }
    }
    slot.found.clear();
    heldChars -= slot.chars;
    slot.chars = 0;
    slot.charsCounted = 0;
  }

  @SuppressWarnings("WaitNotInLoop") // each caller loops on its own condition
  private synchronized void await() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stop(null);
    }
  }
}
