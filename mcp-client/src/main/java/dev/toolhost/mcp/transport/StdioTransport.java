package dev.toolhost.mcp.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ChildProcess;
import dev.toolhost.mcp.jsonrpc.LineReader;
import dev.toolhost.mcp.jsonrpc.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A server that is our child process, speaking one message a line. */
public final class StdioTransport implements Transport {

  private static final Duration KILL_GRACE = Duration.ofSeconds(1);
  private static final Duration SAVING_EXIT_GRACE = Duration.ofSeconds(3);
  private static final Duration SAVING_KILL_GRACE = Duration.ofSeconds(2);
  private static final Duration DRAIN_TIME = Duration.ofSeconds(3);
  private static final Duration LONGEST_STOP = Duration.ofSeconds(10);
  private static final int MAX_ERROR_LINE = 65_536;

  private final ChildProcess child;
  private final Optional<Duration> exitGrace;
  private final long startedAt = System.nanoTime();
  private final AtomicBoolean stopping = new AtomicBoolean();
  private final Consumer<String> errorLines;
  private final Executor threads;
  private final CountDownLatch drained = new CountDownLatch(2);
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Receiver receiver;
  private final ChildInput input;
  private final List<JsonNode> undelivered = new CopyOnWriteArrayList<>();
  private volatile boolean mayBeSaving;

  /**
   * Takes over a running server, whose standard error goes to {@code errorLines}.
   *
   * @param exitGrace how long it may take to leave once its input closes; empty to judge that
   */
  public StdioTransport(
      ChildProcess child,
      Optional<Duration> exitGrace,
      Consumer<String> errorLines,
      Executor threads,
      Receiver receiver) {
    this.child = child;
    this.exitGrace = exitGrace;
    this.errorLines = errorLines;
    this.threads = threads;
    this.receiver = receiver;
    this.input = new ChildInput(child.process().getOutputStream(), threads, this::writeFailed);
  }

  @Override
  public void start() {
    threads.execute(this::readMessages);
    threads.execute(this::readErrors);
    threads.execute(this::watch);
  }

  @Override
  public void request(Message.Request request, Map<String, String> headers) {
    input.send(request.toBytes(), request.id());
  }

  @Override
  public CountDownLatch post(Message message) {
    input.send(message.toBytes(), null);
    return new CountDownLatch(0);
  }

  @Override
  public void expectUnsavedChanges() {
    mayBeSaving = true;
  }

  /** The failure is reported once the exit status and last words are known. */
  private void writeFailed(JsonNode requestId) {
    undelivered.add(requestId);
    threads.execute(this::stop);
  }

  private void readMessages() {
    try {
      LineReader lines = new LineReader(child.process().getInputStream());
      for (Message message = lines.next(); message != null; message = lines.next()) {
        if (message instanceof Message.Response response) {
          input.answered(response.id());
        }
        receiver.received(message, null);
      }
    } catch (IOException closed) {
      // The watcher reports how the server ended.
    } finally {
      drained.countDown();
      stop();
    }
  }

  private void readErrors() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    try (InputStream errors = child.process().getErrorStream()) {
      for (int count = errors.read(buffer); count >= 0; count = errors.read(buffer)) {
        for (int i = 0; i < count; i++) {
          if (buffer[i] == '\n') {
            errorLines.accept(line.toString(UTF_8));
            line.reset();
          } else if (line.size() < MAX_ERROR_LINE) {
            line.write(buffer[i]);
          }
        }
      }
    } catch (IOException closed) {
      // What was read so far is all there is.
    } finally {
      errorLines.accept(line.toString(UTF_8));
      drained.countDown();
    }
  }

  /** Waits on the process, not its output, which a descendant may hold open. */
  private void watch() {
    String clause = "was stopped before answering";
    try {
      clause = "exited with status " + child.process().waitFor() + " before answering";
      input.close();
      child.endTree(killGrace());
      drained.await(DRAIN_TIME.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      for (JsonNode id : undelivered) {
        receiver.failed(id, new Fault.Undelivered(clause));
      }
      receiver.ended(new Fault.Exited(clause));
      child.close();
      ended.countDown();
    }
  }

  private void stop() {
    if (stopping.getAndSet(true)) {
      return;
    }
    input.close();
    try {
      if (!leavesByItself()) {
        child.endTree(killGrace());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean leavesByItself() throws InterruptedException {
    Process process = child.process();
    return (exitGrace.isPresent() || mayBeSaving)
        ? process.waitFor(exitGrace.orElse(SAVING_EXIT_GRACE).toNanos(), TimeUnit.NANOSECONDS)
        : ExitGrace.await(process, Duration.ofNanos(System.nanoTime() - startedAt));
  }

  private Duration killGrace() {
    return mayBeSaving ? SAVING_KILL_GRACE : KILL_GRACE;
  }

  @Override
  public void close() {
    stop();
    try {
      ended.await(
          exitGrace.orElse(Duration.ZERO).plus(LONGEST_STOP).toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      child.close();
      Thread.currentThread().interrupt();
    }
  }
}
