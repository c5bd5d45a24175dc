package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.app.workspace.PromptCall;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.ToolCall;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The requests that pass the pipeline: calling a tool, reading a resource and getting a prompt. */
final class Calls {
  private final Workspace workspace;
  private final Executor threads;
  private final ParkedCalls parked;
  private final boolean lazy;

  Calls(Workspace workspace, Executor threads, ParkedCalls parked, boolean lazy) {
    this.workspace = workspace;
    this.threads = threads;
    this.parked = parked;
    this.lazy = lazy;
  }

  /** Whole, because the protocol has no way to mark a resource as cut. */
  static ToolCall reading(String uri) {
    return ToolCall.of("ReadMcpResource", Json.object().put("uri", uri)).withSpill(false);
  }

  void resume(Incoming repeat) throws RpcException {
    Map<String, JsonNode> answers = ServedCall.answersIn(repeat);
    parked.take(repeat).resume(repeat, answers);
  }

  /** Starts the call and does not block. The future completes when the call has ended. */
  CompletableFuture<?> callTool(Incoming request) throws ToolException {
    String name = Refusals.requireText(request.params(), "name");
    ObjectNode arguments = Refusals.optionalObject(request.params(), "arguments");
    ServedCall served = new ServedCall(request, parked);
    if (lazy && (name.equals(CallTool.NAME) || name.equals(ToolSearch.NAME))) {
      return callLazily(request, served, name, arguments);
    }
    AtomicReference<@Nullable Tool<?, ?>> found = new AtomicReference<>();
    ToolCall.Input input =
        tool -> {
          found.set(tool);
          try {
            request.channel().verify(tool, arguments);
          } catch (RpcException e) {
            served.blame(e.error());
            throw e;
          }
          return arguments;
        };
    return start(
        request,
        served,
        null,
        ToolCall.of(name, input),
        (last, outcome) -> {
          Outcome.Failure error = outcome.error();
          if (error != null && error.kind() == ErrorKind.UNKNOWN_TOOL) {
            last.fail(Refusals.error(error.kind(), error.message()));
          } else {
            last.answer(Presentation.result(outcome, found.get(), last.terms()));
          }
        });
  }

  /** A mistake here is a model's, so it comes back as a result that the model will see. */
  private CompletableFuture<?> callLazily(
      Incoming request, ServedCall served, String name, ObjectNode arguments) {
    BiConsumer<Incoming, Outcome> reply =
        (last, outcome) -> last.answer(Presentation.result(outcome, null, last.terms()));
    if (name.equals(ToolSearch.NAME)) {
      return start(
          request, served, new ToolSearch(workspace.host()), ToolCall.of(name, arguments), reply);
    }
    try {
      return start(request, served, null, CallTool.inner(arguments), reply);
    } catch (ToolException e) {
      return CompletableFuture.runAsync(
          () -> reply.accept(request, Outcome.failed(name, e)), threads);
    }
  }

  CompletableFuture<?> readResource(Incoming request) throws ToolException {
    String uri = Refusals.requireText(request.params(), "uri");
    return start(
        request,
        new ServedCall(request, parked),
        null,
        reading(uri),
        (last, outcome) -> {
          Outcome.Failure error = outcome.error();
          if (error == null) {
            last.answer(contents(uri, outcome.result()));
          } else {
            last.fail(unreadable(uri, error, last.terms()));
          }
        });
  }

  /** A hook may have put text in the resource's place. */
  private static ObjectNode contents(String uri, ToolResult result) {
    ArrayNode contents = Json.array();
    for (Content block : result.content()) {
      if (block.type().equals("resource")) {
        contents.add(block.json().path("resource"));
      }
    }
    if (contents.isEmpty()) {
      contents.addObject().put("uri", uri).put("text", result.text());
    }
    return Json.object().set("contents", contents);
  }

  private static RpcError unreadable(String uri, Outcome.Failure error, Terms terms) {
    if (error.kind() != ErrorKind.INVALID_INPUT && error.kind() != ErrorKind.DISABLED) {
      return Refusals.error(error.kind(), error.message());
    }
    return new RpcError(
        terms.isModern() ? RpcError.INVALID_PARAMS : McpErrors.RESOURCE_NOT_FOUND,
        error.kind() == ErrorKind.DISABLED
            ? "No resource matches " + uri + ": there are none."
            : error.message(),
        Json.object().put("uri", uri));
  }

  /** May block, to start the prompt's server. */
  CompletableFuture<?> getPrompt(Incoming request) throws ToolException, InterruptedException {
    ObjectNode arguments = Refusals.optionalObject(request.params(), "arguments");
    PromptCall prompt =
        new PromptCall(workspace.prompts().find(Refusals.requireText(request.params(), "name")));
    return start(
        request,
        new ServedCall(request, parked),
        prompt,
        ToolCall.of(prompt.name(), arguments).withSpill(false),
        (last, outcome) -> {
          Outcome.Failure error = outcome.error();
          if (error != null) {
            last.fail(Refusals.error(error.kind(), error.message()));
          } else if (outcome.result().structured() instanceof ObjectNode filled) {
            last.answer(filled.deepCopy().without("resultType"));
          } else {
            ObjectNode replaced = Json.object();
            replaced
                .putArray("messages")
                .addObject()
                .put("role", "user")
                .set("content", Content.text(outcome.text()).json());
            last.answer(replaced);
          }
        });
  }

  private CompletableFuture<?> start(
      Incoming request,
      ServedCall served,
      @Nullable Tool<?, ?> unlisted,
      ToolCall call,
      BiConsumer<Incoming, Outcome> reply) {
    ToolCall attended = call.withCaller(served).withApprover(new ElicitedApproval(served));
    Session session = request.client().session();
    request.onCancel(served::cancel);
    RunningCall running =
        unlisted == null ? session.start(attended) : session.start(unlisted, attended);
    served.started(running);
    Thread starter = Thread.currentThread();
    // The worker answers. The starter may be reading requests, and must not wait for a full pipe.
    return running
        .outcome()
        .thenCompose(
            outcome ->
                CompletableFuture.runAsync(
                    () -> served.conclude(outcome, reply),
                    Thread.currentThread().equals(starter) ? threads : Runnable::run));
  }
}
