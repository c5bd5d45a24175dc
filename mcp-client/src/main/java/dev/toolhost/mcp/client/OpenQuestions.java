package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a legacy server has asked of callers. It gets a reply to each, unless it withdraws one. */
final class OpenQuestions {
  private final Map<String, Question> open = new ConcurrentHashMap<>();
  private final AtomicInteger count = new AtomicInteger();
  private final Executor threads;
  private final Consumer<Message> replies;

  OpenQuestions(Executor threads, Consumer<Message> replies) {
    this.threads = threads;
    this.replies = replies;
  }

  /** Hands a question to the call that it belongs to, and says whether one took it. */
  boolean offer(Message.Request request, @Nullable Exchange call, ServerConfig config) {
    if (call == null) {
      return false;
    }
    Caller caller = Objects.requireNonNullElse(call.request().caller(), Caller.NOBODY);
    // Distinct, so that a late answer to a withdrawn question cannot pass for the next one's.
    String key = "question-" + count.incrementAndGet();
    Question question =
        new Question(
            request.id(),
            new FutureTask<>(() -> Questions.answerOne(key, request, caller, config)));
    open.put(request.id().asText(), question);
    if (call.offer(question)) {
      return true;
    }
    open.remove(request.id().asText());
    return false;
  }

  /** The server no longer wants the answer, so whoever is being asked is interrupted. */
  void withdraw(JsonNode id) {
    Question question = open.remove(id.asText());
    if (question != null) {
      question.answer.cancel(true);
    }
  }

  void withdrawAll() {
    open.values().forEach(question -> withdraw(question.id));
  }

  /** One request of the server's. */
  final class Question {
    private final JsonNode id;
    private final FutureTask<JsonNode> answer;

    private Question(JsonNode id, FutureTask<JsonNode> answer) {
      this.id = id;
      this.answer = answer;
    }

    /** Waits for the caller, who is asked on another thread: withdrawing must not end the call. */
    void ask() throws InterruptedException {
      threads.execute(answer);
      try {
        reply(new Message.Response(id, answer.get()));
      } catch (CancellationException withdrawn) {
        // The call goes on without it.
      } catch (ExecutionException e) {
        if (e.getCause() instanceof InterruptedException cancelled) {
          throw cancelled;
        }
        if (!(e.getCause() instanceof ToolException refusal)) {
          throw new IllegalStateException("A server's question could not be asked.", e.getCause());
        }
        refuse(
            refusal instanceof RpcException coded ? coded.error().code() : RpcError.INVALID_REQUEST,
            String.valueOf(refusal.getMessage()));
      } finally {
        abandon();
      }
    }

    /** Its call is over. Does nothing if it was answered or withdrawn. */
    void abandon() {
      answer.cancel(true);
      refuse(RpcError.INTERNAL_ERROR, "The call was cancelled.");
    }

    private void refuse(int code, String reason) {
      reply(new Message.ErrorResponse(id, new RpcError(code, reason)));
    }

    private void reply(Message message) {
      if (open.remove(id.asText(), this)) {
        replies.accept(message);
      }
    }
  }
}
