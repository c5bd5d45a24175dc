package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller.Question;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.runtime.call.Failures;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one running call spans: one for a legacy client, and for a modern client
 * another after each round of questions.
 */
final class Rounds {
  private final ParkedCalls parked;
  private final Lock asking = new ReentrantLock();
  private volatile Incoming current;
  private volatile @Nullable RunningCall running;
  private volatile boolean cancelled;
  private volatile @Nullable RpcError refusal;
  private volatile @Nullable Tool<?, ?> verified;
  private ObjectNode answers;
  private boolean isParked;
  private @Nullable Consumer<Incoming> ending;

  Rounds(Incoming first, ParkedCalls parked) throws RpcException {
    this.parked = parked;
    this.current = first;
    this.answers = answersIn(first);
  }

  private static ObjectNode answersIn(Incoming request) throws RpcException {
    JsonNode given = request.params().get("inputResponses");
    if (given == null || !request.terms().isModern()) {
      return Json.object();
    }
    if (given instanceof ObjectNode byKey && byKey.valueStream().allMatch(JsonNode::isObject)) {
      return byKey;
    }
    throw Refusals.invalid("\"inputResponses\" must be an object whose values are objects.");
  }

  /** The latest request, which has been answered if the call is parked. */
  Incoming current() {
    return current;
  }

  void started(RunningCall call) {
    running = call;
    if (cancelled) {
      call.cancel();
    }
  }

  void cancel() {
    cancelled = true;
    RunningCall call = running;
    if (call != null) {
      call.cancel();
    }
  }

  /** Has the channel check this request, and each repeat of it, against the tool. */
  void verify(Tool<?, ?> tool) throws RpcException {
    verified = tool;
    try {
      current.channel().verify(tool, current.arguments());
    } catch (RpcException e) {
      blame(e.error());
      throw e;
    }
  }

  /** If the call now fails, the client gets this error in place of a result. */
  void blame(RpcError error) {
    refusal = error;
  }

  /** Hands the outcome to the open request, or keeps it for the repeat if the call is parked. */
  void conclude(Outcome outcome, Consumer<Incoming> reply) {
    RpcError error = outcome.ok() ? null : refusal;
    Consumer<Incoming> end =
        last -> {
          try {
            if (error == null) {
              reply.accept(last);
            } else {
              last.fail(error);
            }
          } catch (RuntimeException | OutOfMemoryError e) {
            last.fail(Refusals.error(Failures.explain(last.method(), e)));
          }
        };
    synchronized (this) {
      ending = end;
      if (isParked) {
        return;
      }
    }
    end.accept(current);
  }

  /** Whether a request repeats the parked one. Throws if it does, but is faulty. */
  boolean isRepeatedBy(Incoming repeat) throws RpcException {
    Incoming asked = current;
    if (!asked.client().session().equals(repeat.client().session())
        || !asked.method().equals(repeat.method())
        || !McpHeaders.nameOf(asked.method(), asked.params())
            .equals(McpHeaders.nameOf(repeat.method(), repeat.params()))
        || !asked.arguments().equals(repeat.arguments())) {
      return false;
    }
    Tool<?, ?> tool = verified;
    if (tool != null) {
      repeat.channel().verify(tool, repeat.arguments());
    }
    return true;
  }

  /** Continues the parked call that a request names. */
  static void resume(Incoming repeat, ParkedCalls parked) throws RpcException {
    ObjectNode given = answersIn(repeat);
    parked.take(repeat).resume(repeat, given);
  }

  private void resume(Incoming repeat, ObjectNode given) {
    Consumer<Incoming> end;
    synchronized (this) {
      current = repeat;
      answers = given;
      isParked = false;
      end = ending;
      notifyAll();
    }
    repeat.onCancel(this::cancel);
    if (end != null) {
      end.accept(repeat);
    }
  }

  /**
   * Blocks until the client has answered every question.
   *
   * @param takeUnasked an answer that a modern client sent before it was asked counts
   */
  Map<String, JsonNode> ask(Map<String, Question> questions, boolean takeUnasked)
      throws ToolException, InterruptedException {
    Map<String, JsonNode> given = new LinkedHashMap<>();
    asking.lockInterruptibly();
    try {
      if (!current.terms().isModern()) {
        for (Map.Entry<String, Question> question : questions.entrySet()) {
          given.put(
              question.getKey(),
              current.client().ask(question.getValue(), current, parked.patience()));
        }
        return given;
      }
      if (takeUnasked) {
        collect(questions.keySet(), given);
      }
      while (given.size() < questions.size()) {
        round(questions, given.keySet());
        collect(questions.keySet(), given);
      }
      return given;
    } finally {
      asking.unlock();
    }
  }

  private synchronized void collect(Set<String> keys, Map<String, JsonNode> given) {
    for (String key : keys) {
      JsonNode answer = answers.remove(key);
      if (answer != null) {
        given.putIfAbsent(key, answer);
      }
    }
  }

  /** Ends the open request with the unanswered questions, and waits for its repeat. */
  private void round(Map<String, Question> questions, Set<String> answered)
      throws InterruptedException {
    ObjectNode result = Json.object().put("resultType", "input_required");
    ObjectNode requests = result.putObject("inputRequests");
    questions.forEach(
        (key, question) -> {
          if (!answered.contains(key)) {
            requests
                .putObject(key)
                .put("method", question.method())
                .set("params", question.params().isObject() ? question.params() : Json.object());
          }
        });
    synchronized (this) {
      isParked = true;
    }
    result.put("requestState", parked.park(this));
    current.answer(result);
    synchronized (this) {
      while (isParked) {
        wait();
      }
    }
  }
}
