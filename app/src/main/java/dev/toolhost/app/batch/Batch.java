package dev.toolhost.app.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.runtime.call.Failures;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One run. A thread of its own reads lines and starts calls, since a read cannot be interrupted,
 * and the caller's thread writes the answers in order.
 */
final class Batch {
  /** Bounds the memory that a slow reader of the answers can tie up. */
  private static final int MAX_WAITING_LINES = 8;

  private record Call(Shape.Request request, CompletableFuture<Outcome> outcome) {}

  /** A line that awaits its answer. With {@code several}, that is a list even of one or none. */
  private record Line(JsonNode json, boolean several, List<Call> calls) {}

  private final Shape shape;
  private final Scheduler scheduler;
  private final boolean toTerminal;

  /** An empty item marks the end of the input. */
  private final BlockingQueue<Optional<Line>> waiting = new ArrayBlockingQueue<>(MAX_WAITING_LINES);

  private volatile boolean stopped;
  private volatile @Nullable ToolException readFailure;
  private int firstFailure;

  Batch(Shape shape, Scheduler scheduler, boolean toTerminal) {
    this.toTerminal = toTerminal;
    this.shape = shape;
    this.scheduler = scheduler;
  }

  /** Gives the exit code of the first call that failed. An interrupt stays set on the thread. */
  int run(InputStream in, OutputStream out) throws ToolException {
    DaemonThreads.start("toolhost-batch", () -> read(new JsonLines(in, scheduler::drain)));
    try {
      return write(out);
    } catch (IOException e) {
      throw ToolException.cannot(
          "write to standard output, so the rest of the batch did not run", e);
    } finally {
      stop();
      waiting.clear();
    }
  }

  private void stop() {
    stopped = true;
    scheduler.stop();
  }

  private int write(OutputStream out) throws IOException, ToolException {
    Optional<Line> line = Optional.empty();
    try {
      for (line = waiting.take(); line.isPresent(); line = waiting.take()) {
        for (Call call : line.get().calls()) {
          call.outcome().get();
        }
        answer(line.get(), out);
        line = Optional.empty();
      }
    } catch (InterruptedException e) {
      stop();
      List<Optional<Line>> unanswered = new ArrayList<>(List.of(line));
      waiting.drainTo(unanswered);
      for (Line cut : unanswered.stream().flatMap(Optional::stream).toList()) {
        answer(cut, out);
      }
      Thread.currentThread().interrupt();
      return ErrorKind.CANCELLED.exitCode();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
    ToolException failure = readFailure;
    if (failure != null) {
      throw failure;
    }
    return firstFailure;
  }

  private void answer(Line line, OutputStream out) throws IOException {
    ArrayNode answers = Json.array();
    for (Call call : line.calls()) {
      Outcome outcome = call.outcome().join();
      firstFailure = firstFailure == 0 ? outcome.exitCode() : firstFailure;
      answers.add(shape.answer(call.request(), outcome));
    }
    JsonNode answer = line.several() ? shape.gather(line.json(), answers) : answers.get(0);
    byte[] json =
        toTerminal
            ? ControlCharacters.show(Json.text(answer)).getBytes(StandardCharsets.UTF_8)
            : Json.bytes(answer);
    byte[] terminated = Arrays.copyOf(json, json.length + 1);
    terminated[json.length] = '\n';
    out.write(terminated);
    out.flush();
  }

  private void read(JsonLines lines) {
    try {
      try {
        startAll(lines);
      } catch (IOException | RuntimeException | Error e) {
        readFailure = Failures.explain("reading the batch", e);
      }
      waiting.put(Optional.empty());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void startAll(JsonLines lines) throws IOException, InterruptedException {
    while (!stopped) {
      Line line = next(lines);
      if (line == null) {
        return;
      }
      // Queued first, so that a call that has started is answered even if the batch is cancelled.
      waiting.put(Optional.of(line));
      line.calls().forEach(this::start);
    }
  }

  private @Nullable Line next(JsonLines lines) throws IOException {
    JsonNode json;
    try {
      json = lines.next();
    } catch (ToolException bad) {
      JsonNode nothing = MissingNode.getInstance();
      return new Line(
          nothing,
          false,
          List.of(
              new Call(new Shape.Request(nothing, "", nothing, bad), new CompletableFuture<>())));
    }
    if (json == null) {
      return null;
    }
    Iterable<JsonNode> several = shape.callsIn(json);
    List<Call> calls = new ArrayList<>();
    for (JsonNode call : several == null ? List.of(json) : several) {
      calls.add(new Call(shape.request(call), new CompletableFuture<>()));
    }
    return new Line(json, several != null, calls);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // An outcome always completes normally.
  private void start(Call call) {
    Shape.Request request = call.request();
    try {
      if (request.fault() != null) {
        throw request.fault();
      }
      scheduler.start(request.tool(), request.input()).thenAccept(call.outcome()::complete);
    } catch (ToolException | InterruptedException | RuntimeException | Error e) {
      call.outcome().complete(Outcome.failed(request.tool(), Failures.explain(request.tool(), e)));
    }
  }
}
