package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Failures;
import dev.toolhost.runtime.call.SessionOptions;
import dev.toolhost.runtime.settings.Secrets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The MCP server apart from its transport: takes clients' messages, and sees each one answered. */
final class Dispatcher {
  /** Work that has ended when its future has. */
  private interface Work {
    CompletableFuture<?> start(Incoming request) throws ToolException, InterruptedException;
  }

  private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

  private final Workspace workspace;
  private final BooleanSupplier isSelf;
  // Never shut down: its threads are daemons that leave when idle.
  private final Executor threads =
      Executors.newCachedThreadPool(new DaemonThreads("toolhost-serve"));
  private final Admission admission = new Admission(threads);
  private final ParkedCalls parked;
  private final Calls calls;
  private final Listings listings;
  private final Changes changes;

  /**
   * Starts no server.
   *
   * @param isSelf whether a client that calls itself toolhost is this very workspace
   */
  Dispatcher(
      Workspace workspace,
      boolean lazy,
      Limits limits,
      BooleanSupplier isSelf,
      Consumer<String> notices) {
    this.workspace = workspace;
    this.isSelf = isSelf;
    parked = new ParkedCalls(limits.patience());
    calls = new Calls(workspace, threads, parked, lazy);
    listings = new Listings(workspace, notices, lazy);
    changes = new Changes(workspace, threads, notices, limits.resources());
    workspace.mcp().addListener(changes);
  }

  Executor threads() {
    return threads;
  }

  Session openSession(@Nullable String name) throws ToolException {
    return workspace.host().openSession(new SessionOptions("serve", name, false));
  }

  /** Does the housekeeping until the latch opens. */
  void runUntil(CountDownLatch ended, Runnable chore) throws InterruptedException {
    while (!ended.await(500, TimeUnit.MILLISECONDS)) {
      changes.poll();
      parked.expire();
      chore.run();
    }
  }

  /** Does not wait for any work. The channel is finished once, whatever the message. */
  void receive(Message message, Client client, Channel channel) {
    if (message instanceof Message.Request request) {
      receive(request, client, channel);
    } else if (message instanceof Message.Batch batch) {
      Channel gathering = new BatchChannel(channel, batch.messages().size());
      batch.messages().forEach(item -> receive(item, client, gathering));
    } else if (message instanceof Message.Invalid invalid && !invalid.isReply()) {
      channel.finish(invalid);
    } else {
      hear(message, client);
      channel.finish(null);
    }
  }

  private static void hear(Message message, Client client) {
    if (message instanceof Message.Response response) {
      client.replied(response.id(), message);
    } else if (message instanceof Message.ErrorResponse failure) {
      client.replied(failure.id(), message);
    } else if (message instanceof Message.Invalid invalid) {
      client.replied(invalid.id(), message);
    } else if (message instanceof Message.Notification notification
        && notification.method().equals("notifications/cancelled")) {
      client.cancel(notification.params().path("requestId"));
    }
  }

  private void receive(Message.Request message, Client client, Channel channel) {
    Incoming request;
    try {
      request = new Incoming(message, client, termsOf(message, client), channel);
      if (!client.admit(request)) {
        throw Refusals.of(RpcError.INVALID_REQUEST, "A request with this id is still running.");
      }
    } catch (RpcException e) {
      channel.finish(new Message.ErrorResponse(message.id(), e.error()));
      return;
    }
    try {
      route(request);
    } catch (RpcException e) {
      request.fail(e.error());
    }
  }

  private Terms termsOf(Message.Request message, Client client) throws RpcException {
    Terms terms = client.terms();
    if (Terms.areIn(message)) {
      terms = Terms.ofRequest(message.params());
    } else if (message.method().equals("initialize")) {
      terms = Terms.ofHandshake(message.params());
    } else {
      return terms;
    }
    LoopGuard.refuseLoop(terms, isSelf);
    return terms;
  }

  /** What changes a client's terms is done at once, so that it applies to the next request. */
  private void route(Incoming request) throws RpcException {
    Client client = request.client();
    switch (request.method()) {
      case "tools/call" -> call(request, () -> run(request, calls::callTool));
      case "resources/read" -> call(request, () -> run(request, calls::readResource));
      case "prompts/get" ->
          call(request, () -> threads.execute(() -> run(request, calls::getPrompt)));
      case "initialize" -> {
        requireEra(request, false);
        client.settle(request.terms());
        request.answer(
            Json.object()
                .put("protocolVersion", request.terms().revision().id())
                .<ObjectNode>set("capabilities", capabilities())
                .set("serverInfo", Meta.implementation()));
        changes.add(client.watch());
      }
      case "logging/setLevel" -> {
        requireEra(request, false);
        client.settle(client.terms().withLogLevel(request.params().path("level")));
        request.answer(Json.object());
      }
      case "ping" -> {
        requireEra(request, false);
        request.answer(Json.object());
      }
      case "server/discover" ->
          request.answer(
              Json.object()
                  .<ObjectNode>set("supportedVersions", Revision.ids())
                  .set("capabilities", capabilities()));
      default -> admission.enter(() -> threads.execute(() -> run(request, this::serve)));
    }
  }

  /** A repeat needs no place, since the call that it continues has one. */
  private void call(Incoming request, Runnable start) throws RpcException {
    if (request.terms().isModern() && request.params().has("requestState")) {
      Rounds.resume(request, parked);
    } else {
      admission.enter(start);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Leaving does not fail.
  private void run(Incoming request, Work work) {
    CompletableFuture<?> ended = DONE;
    try {
      if (request.client().isClosed()) {
        throw new ToolException(ErrorKind.CANCELLED, "The session ended before this request ran.");
      }
      ended = request.hasEnded() ? DONE : work.start(request);
    } catch (ToolException
        | InterruptedException
        | RuntimeException
        | LinkageError
        | OutOfMemoryError thrown) {
      ToolException failure = Failures.explain(request.method(), thrown);
      Secrets secrets = workspace.host().configuration().last().settings().secrets();
      RpcError error = Refusals.error(failure);
      request.fail(new RpcError(error.code(), secrets.redact(error.message()), error.data()));
    } finally {
      ended.whenComplete((result, failure) -> admission.leave());
    }
  }

  private CompletableFuture<?> serve(Incoming request) throws ToolException, InterruptedException {
    Client client = request.client();
    switch (request.method()) {
      case "tools/list" -> request.answer(listings.tools(request));
      case "prompts/list" -> request.answer(listings.prompts(request));
      case "resources/list" -> request.answer(listings.resources(request, false));
      case "resources/templates/list" -> request.answer(listings.resources(request, true));
      case "completion/complete" -> request.answer(listings.complete(request.params()));
      case "resources/subscribe" -> {
        requireEra(request, false);
        String uri = Refusals.requireText(request.params(), "uri");
        if (!changes.subscribe(client.watch(), uri, client.session())) {
          throw Refusals.invalid("Nothing reports changes to " + uri + ".");
        }
        request.answer(Json.object());
      }
      case "resources/unsubscribe" -> {
        requireEra(request, false);
        client.watch().drop(Refusals.requireText(request.params(), "uri"));
        request.answer(Json.object());
      }
      case "subscriptions/listen" -> {
        requireEra(request, true);
        changes.listen(request);
      }
      default -> throw Refusals.unknownMethod(request.method(), request.terms());
    }
    return DONE;
  }

  private static void requireEra(Incoming request, boolean modern) throws RpcException {
    if (request.terms().isModern() != modern) {
      throw Refusals.unknownMethod(request.method(), request.terms());
    }
  }

  /** Everything, since a change of settings can bring any of it. */
  private static ObjectNode capabilities() {
    ObjectNode capabilities = Json.object();
    capabilities.putObject("tools").put("listChanged", true);
    capabilities.putObject("prompts").put("listChanged", true);
    capabilities.putObject("resources").put("listChanged", true).put("subscribe", true);
    capabilities.putObject("completions");
    capabilities.putObject("logging");
    return capabilities;
  }

  /** Ends what only a client that is still there has any use for. Its calls run on. */
  void hangUp(Client client) {
    client.hungUp();
    changes.endStreams(client::equals);
    changes.remove(client.watch());
  }

  /** Closes every modern stream in good order. */
  void endStreams() {
    changes.endStreams(client -> true);
  }
}
