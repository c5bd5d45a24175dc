package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.PromptCall;
import dev.toolhost.app.workspace.Resources;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.ToolCall;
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

  /** Starts the call and does not block. The future completes when the call has ended. */
  CompletableFuture<?> callTool(Incoming request) throws ToolException {
    String name = Refusals.requireText(request.params(), "name");
    ObjectNode arguments = request.arguments();
    Rounds rounds = new Rounds(request, parked);
    if (lazy && (name.equals(CallTool.NAME) || name.equals(ToolSearch.NAME))) {
      return callLazily(rounds, name, arguments);
    }

    ToolCall.Input input =
        tool -> {
          rounds.verify(tool);
          return arguments;
        };
    return start(
        rounds,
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
  private CompletableFuture<?> callLazily(Rounds rounds, String name, ObjectNode arguments) {
    Reply reply =
        (last, outcome, tool) -> last.answer(Presentation.result(outcome, null, last.terms()));
    if (name.equals(ToolSearch.NAME)) {
      return start(rounds, new ToolSearch(workspace.host()), ToolCall.of(name, arguments), reply);
    }
    try {
      return start(rounds, null, CallTool.inner(arguments), reply);
    } catch (ToolException e) {
      return CompletableFuture.runAsync(
          () -> reply.send(rounds.current(), Outcome.failed(name, e), null), threads);
    }
  }

  /** Never spills, because the protocol has no way to mark a resource as cut. */
  CompletableFuture<?> readResource(Incoming request) throws ToolException {
    String uri = Refusals.requireText(request.params(), "uri");
    Session session = request.client().session();
    ToolCall call = ToolCall.of(Resources.READER, reader -> locate(uri, session)).withSpill(false);
    return start(
        new Rounds(request, parked),
        null,
        call,
        (last, outcome, tool) -> {
          Outcome.Failure error = outcome.error();
          if (error == null) {
            last.answer(Presentation.contents(uri, outcome.result()));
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
    ObjectNode arguments = request.arguments();
    PromptCall prompt =
        new PromptCall(workspace.prompts().find(Refusals.requireText(request.params(), "name")));
    return start(
        new Rounds(request, parked),
        prompt,
        ToolCall.of(prompt.name(), arguments).withSpill(false),
        (last, outcome, tool) -> {
          Outcome.Failure error = outcome.error();
          if (error != null) {
            last.fail(Refusals.error(error.kind(), error.message()));
          } else {
            last.answer(Presentation.prompt(outcome.result(), last.terms()));
          }
        });
  }

  private CompletableFuture<?> start(
      Rounds rounds, @Nullable Tool<?, ?> unlisted, ToolCall call, Reply reply) {
    Incoming request = rounds.current();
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
            new ServedCall(rounds),
            ElicitedApproval.ifPossible(rounds),
            null,
            call.spill());
    Session session = request.client().session();
    request.onCancel(rounds::cancel);
    RunningCall running =
        unlisted == null ? session.start(attended) : session.start(unlisted, attended);
    rounds.started(running);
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
                      rounds.conclude(outcome, last -> reply.send(last, outcome, tool));
                    },
                    Thread.currentThread().equals(starter) ? threads : Runnable::run));
  }
}
