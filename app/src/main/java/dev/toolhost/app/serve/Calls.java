package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.app.workspace.PromptCall;
import dev.toolhost.app.workspace.Resources;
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
import org.jspecify.annotations.Nullable;

/** The requests that pass the pipeline: calling a tool, reading a resource and getting a prompt. */
final class Calls {
  /** Answers the last request of a call. The tool is null if none was found. */
  private interface Reply {
    void send(Incoming last, Outcome outcome, @Nullable Tool<?, ?> tool);
  }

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

    ToolCall.Input input =
        tool -> {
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
        (last, outcome, tool) -> {
          Outcome.Failure error = outcome.error();
          if (error != null && error.kind() == ErrorKind.UNKNOWN_TOOL) {
            last.fail(Refusals.error(error.kind(), error.message()));
          } else {
            last.answer(Presentation.result(outcome, tool, last.terms()));
          }
        });
  }

  /** A mistake here is a model's, so it comes back as a result that the model will see. */
  private CompletableFuture<?> callLazily(
      Incoming request, ServedCall served, String name, ObjectNode arguments) {
    Reply reply =
        (last, outcome, tool) -> last.answer(Presentation.result(outcome, null, last.terms()));
    if (name.equals(ToolSearch.NAME)) {
      return start(
          request, served, new ToolSearch(workspace.host()), ToolCall.of(name, arguments), reply);
    }
    try {
      return start(request, served, null, CallTool.inner(arguments), reply);
    } catch (ToolException e) {
      return CompletableFuture.runAsync(
          () -> reply.send(request, Outcome.failed(name, e), null), threads);
    }
  }

  /** Never spills, because the protocol has no way to mark a resource as cut. */
  CompletableFuture<?> readResource(Incoming request) throws ToolException {
    String uri = Refusals.requireText(request.params(), "uri");
    Session session = request.client().session();
    ToolCall call = ToolCall.of(Resources.READER, reader -> locate(uri, session)).withSpill(false);
    return start(
        request,
        new ServedCall(request, parked),
        null,
        call,
        (last, outcome, tool) -> {
          Outcome.Failure error = outcome.error();
          if (error == null) {
            last.answer(contents(uri, outcome.result()));
          } else {
            last.fail(unreadable(uri, error, last.terms()));
          }
        });
  }

  /**
   * A link counts only if no single source offers its URI, so no server can take over another's.
   */
  private JsonNode locate(String uri, Session session) throws InterruptedException {
    ObjectNode input = Json.object().put("uri", uri);
    String linkedBy = Links.of(session).serverOf(uri);
    if (linkedBy == null) {
      return input;
    }
    for (ResourceSource source : workspace.resourceSources()) {
      try {
        if (source.findResource(null, uri).isPresent()) {
          return input;
        }
      } catch (ToolException undecided) {
        // Several servers offer it, or one that might has failed. The link settles that.
      }
    }
    return input.put("server", linkedBy);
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
        (last, outcome, tool) -> {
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
      Reply reply) {
    AtomicReference<@Nullable Tool<?, ?>> found = new AtomicReference<>();
    ToolCall.Input input =
        tool -> {
          found.set(tool);
          return call.input().forTool(tool);
        };
    ToolCall attended =
        new ToolCall(
            call.tool(),
            input,
            served,
            ElicitedApproval.ifPossible(served, request.terms()),
            null,
            call.spill());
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
                    () -> {
                      Tool<?, ?> tool = found.get();
                      if (tool != null) {
                        Links.note(session, tool, outcome.result());
                      }
                      served.conclude(outcome, last -> reply.send(last, outcome, tool));
                    },
                    Thread.currentThread().equals(starter) ? threads : Runnable::run));
  }
}
