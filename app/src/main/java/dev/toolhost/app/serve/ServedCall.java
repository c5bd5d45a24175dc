package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.LogLevel;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.runtime.call.Failures;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call in the pipeline, as seen from the client that made it. With a modern client it can span
 * several requests, one for each round of questions.
 */
final class ServedCall implements Caller {
  private final Client client;
  private final ParkedCalls parked;
  private final Lock asking = new ReentrantLock();
  private final Map<String, JsonNode> answers = new HashMap<>();
  private volatile Incoming request;
  private volatile @Nullable RunningCall running;
  private volatile boolean cancelled;
  private volatile @Nullable RpcError refusal;
  private boolean isParked;
  private @Nullable Consumer<Incoming> ending;
  private double reported = Double.NEGATIVE_INFINITY;

  ServedCall(Incoming request, ParkedCalls parked) throws RpcException {
    this.client = request.client();
    this.parked = parked;
    this.request = request;
    answers.putAll(answersIn(request));
  }

  static Map<String, JsonNode> answersIn(Incoming request) throws RpcException {
    JsonNode given = request.params().get("inputResponses");
    if (given == null || !request.terms().isModern()) {
      return Map.of();
    }
    Map<String, JsonNode> found = new HashMap<>();
    for (Map.Entry<String, JsonNode> answer : given.properties()) {
      if (answer.getValue().isObject()) {
        found.put(answer.getKey(), answer.getValue());
      }
    }
    if (!given.isObject() || found.size() != given.size()) {
      throw Refusals.invalid("\"inputResponses\" must be an object whose values are objects.");
    }
    return found;
  }

  boolean isShared() {
    return client.isShared();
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
    end.accept(request);
  }

  void resume(Incoming repeat, Map<String, JsonNode> given) {
    Consumer<Incoming> end;
    synchronized (this) {
      request = repeat;
      answers.putAll(given);
      isParked = false;
      end = ending;
      notifyAll();
    }
    repeat.onCancel(this::cancel);
    if (end != null) {
      end.accept(repeat);
    }
  }

  @Override
  public JsonNode capabilities() {
    return request.terms().capabilities();
  }

  @Override
  public Map<String, JsonNode> ask(String asker, Map<String, Question> questions)
      throws ToolException, InterruptedException {
    ObjectNode missing = missingFor(questions);
    if (!missing.isEmpty()) {
      String message =
          asker + " needs client capabilities that were not declared: " + Json.text(missing);
      if (request.terms().isModern()) {
        blame(
            new RpcError(
                McpErrors.MISSING_CLIENT_CAPABILITY,
                message,
                Json.object().set("requiredCapabilities", missing)));
      }
      throw new ToolException(message);
    }
    return put(questions, true);
  }

  /** An answer that was given after the question was shown; empty if the client can give none. */
  Optional<JsonNode> askAfresh(String key, Question question)
      throws ToolException, InterruptedException {
    Map<String, Question> questions = Map.of(key, question);
    return missingFor(questions).isEmpty()
        ? Optional.ofNullable(put(questions, false).get(key))
        : Optional.empty();
  }

  private ObjectNode missingFor(Map<String, Question> questions) {
    ObjectNode missing = Json.object();
    for (Question question : questions.values()) {
      request.terms().findMissing(question, missing);
    }
    return missing;
  }

  private Map<String, JsonNode> put(Map<String, Question> questions, boolean takeUnasked)
      throws ToolException, InterruptedException {
    Map<String, JsonNode> given = new LinkedHashMap<>();
    asking.lockInterruptibly();
    try {
      if (!request.terms().isModern()) {
        for (Map.Entry<String, Question> question : questions.entrySet()) {
          given.put(question.getKey(), client.ask(question.getValue(), request));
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
    Incoming asked = request;
    synchronized (this) {
      answers.clear();
      isParked = true;
    }
    asked.answer(result.put("requestState", parked.park(this, asked)));
    synchronized (this) {
      while (isParked) {
        wait();
      }
    }
  }

  @Override
  public boolean wantsProgress() {
    return Meta.get(request.params(), Meta.PROGRESS_TOKEN).isValueNode();
  }

  @Override
  public void progress(double done, @Nullable Double total, @Nullable String message) {
    Incoming current = request;
    JsonNode token = Meta.get(current.params(), Meta.PROGRESS_TOKEN);
    if (!token.isValueNode() || !advance(done)) {
      return;
    }
    ObjectNode params = Json.object().set(Meta.PROGRESS_TOKEN, token);
    putNumber(params, "progress", done);
    if (total != null) {
      putNumber(params, "total", total);
    }
    if (message != null) {
      params.put("message", message);
    }
    current.send(new Message.Notification("notifications/progress", params));
  }

  private static void putNumber(ObjectNode params, String key, double value) {
    if (value == (long) value) {
      params.put(key, (long) value);
    } else {
      params.put(key, value);
    }
  }

  /** The protocol wants each report to be larger than the last. */
  private synchronized boolean advance(double done) {
    boolean isLarger = done > reported;
    reported = isLarger ? done : reported;
    return isLarger;
  }

  /** Output counts as progress, in characters. */
  @Override
  public void liveOutput(String text) {
    double done;
    synchronized (this) {
      done = Math.max(reported, 0) + text.length();
    }
    progress(done, null, text);
  }

  @Override
  public Optional<String> logLevel() {
    return Optional.ofNullable(request.terms().logLevel()).map(LogLevel::key);
  }

  @Override
  public void log(JsonNode message) {
    LogLevel wanted = request.terms().logLevel();
    LogLevel level = LogLevel.find(message.path("level").asText()).orElse(LogLevel.INFO);
    if (wanted != null && level.isAtLeast(wanted) && message instanceof ObjectNode params) {
      request.send(new Message.Notification("notifications/message", params));
    }
  }

  /**
   * Calls of one client are one caller, which is how a legacy server's question finds its client.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ServedCall call && client.equals(call.client);
  }

  @Override
  public int hashCode() {
    return client.hashCode();
  }
}
