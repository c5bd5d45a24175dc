package dev.toolhost.app.daemon;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Cli;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.daemon.client.Client;
import dev.toolhost.app.daemon.client.Message;
import dev.toolhost.app.daemon.client.Message.Kind;
import dev.toolhost.app.daemon.client.Offer;
import dev.toolhost.app.daemon.client.ProcessTraits;
import dev.toolhost.app.daemon.client.Wire;
import dev.toolhost.app.workspace.Shared;
import dev.toolhost.app.workspace.SharedServers;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves one project's callers until it is stopped or idle. Each call gets a workspace of its own,
 * built from its caller's flags and environment and the files as they stand.
 */
final class Daemon {
  private static final Duration TICK = Duration.ofSeconds(2);
  private static final Duration WIND_UP = Duration.ofSeconds(4);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(250);

  private final Listener listener;
  private final Consumer<String> notices;
  private final Path project;
  private final SharedServers servers;
  private final Shared shared;
  private final String build = ProcessTraits.build();
  private final String traits;
  private final long startedAtNanos = System.nanoTime();
  private final Set<Thread> conversations = ConcurrentHashMap.newKeySet();
  private final List<Wire> awaitingEnd = new CopyOnWriteArrayList<>();
  private final AtomicLong calls = new AtomicLong();
  private final AtomicInteger callsRunning = new AtomicInteger();
  private volatile Duration idle;
  private volatile long usedAtNanos = startedAtNanos;
  private volatile @Nullable Kind ending;

  Daemon(Listener listener, Settings settings, Consumer<String> notices) throws IOException {
    this.listener = listener;
    this.notices = notices;
    this.project = settings.projectRoot();
    this.servers = new SharedServers(settings.request().home());
    this.shared = new Shared(servers);
    this.traits = ProcessTraits.of(settings.request().environment());
    this.idle = DaemonSettings.of(settings).idle();
  }

  /** Returns when every server has been stopped. An interrupt stops the daemon. */
  void serve() throws IOException, InterruptedException {
    try (listener;
        servers) {
      try {
        acceptWhileWanted();
      } finally {
        listener.stopListening();
        finishCalls();
      }
    } finally {
      awaitingEnd.forEach(Wire::close);
    }
  }

  private void acceptWhileWanted() throws InterruptedException {
    while (ending == null) {
      Optional<Wire> wire = nextCaller();
      if (wire.isPresent()) {
        Thread thread =
            new DaemonThreads("toolhost-daemon-call").newThread(() -> converse(wire.get()));
        conversations.add(thread);
        thread.start();
      } else if (callsRunning.get() == 0) {
        servers.prune(idle);
      }
      boolean unused = callsRunning.get() == 0 && System.nanoTime() - usedAtNanos > idle.toNanos();
      if (ending == null && (unused || !listener.isReachable())) {
        ending = Kind.RETIRE;
      }
    }
  }

  /** A shortage of descriptors passes, and is no reason to end running calls or lose servers. */
  private Optional<Wire> nextCaller() throws InterruptedException {
    try {
      return listener.accept(TICK);
    } catch (IOException e) {
      notices.accept("A caller could not be taken: " + e.getMessage());
      Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
      return Optional.empty();
    }
  }

  private void finishCalls() throws IOException, InterruptedException {
    try {
      if (ending == Kind.RETIRE) {
        if (callsRunning.get() > 0) {
          // A successor need not wait for them.
          listener.close();
          awaitingEnd.forEach(Wire::close);
        }
        for (Thread conversation : conversations) {
          conversation.join();
        }
      }
    } finally {
      conversations.forEach(Thread::interrupt);
      long deadline = System.nanoTime() + WIND_UP.toNanos();
      for (Thread conversation : conversations) {
        TimeUnit.NANOSECONDS.timedJoin(conversation, deadline - System.nanoTime());
      }
    }
  }

  private void converse(Wire wire) {
    try {
      Message first = wire.receive(Client.PATIENCE_MILLIS);
      switch (first.kind()) {
        case OFFER ->
            Offer.decode(first, build).filter(this::isAlike).ifPresent(offer -> run(offer, wire));
        case STATUS -> wire.send(Message.of(Kind.REPLY, 0, build, Json.text(status())));
        case STOP, RETIRE -> {
          awaitingEnd.add(wire);
          ending = first.kind();
          listener.wake();
        }
        default -> {}
      }
    } catch (IOException | InterruptedException ignored) {
      // A caller that hears nothing runs its command itself.
    } finally {
      if (!awaitingEnd.contains(wire)) {
        wire.close();
      }
      conversations.remove(Thread.currentThread());
    }
  }

  /** Only the process that was given bytes that are not text can pass them on, or refuse them. */
  private boolean isAlike(Offer offer) {
    return offer.traits().equals(traits)
        && Stream.concat(offer.arguments().stream(), offer.environment().values().stream())
            .noneMatch(value -> value.contains("\uFFFD"));
  }

  private void run(Offer offer, Wire wire) {
    callsRunning.incrementAndGet();
    try {
      RemoteCaller caller = new RemoteCaller(wire, offer);
      Thread self = Thread.currentThread();
      DaemonThreads.start("toolhost-daemon-replies", () -> caller.listen(self));
      Cli cli =
          Intercepted.cli(
              (command, options, context) ->
                  admit(options, context, caller) ? command.run(options, context) : 0);
      caller.exit(cli.run(caller.invocation()));
    } finally {
      usedAtNanos = System.nanoTime();
      callsRunning.decrementAndGet();
    }
  }

  /** Whatever goes wrong before the caller has agreed, it finds and reports for itself. */
  private boolean admit(Options options, CommandContext context, RemoteCaller caller)
      throws ToolException, InterruptedException {
    if (new OwnFiles(context.invocation()).namedBy(options)) {
      return false;
    }
    // First, in case a server that has been changed holds something that its successor needs.
    servers.prune(idle.plus(TICK));
    context.share(shared);
    Preview preview = Preview.open(context);
    if (!preview.settings().projectRoot().equals(project) || !caller.commit()) {
      return false;
    }
    calls.incrementAndGet();
    idle = preview.daemon().idle();
    preview.printNotices(context);
    return true;
  }

  private ObjectNode status() {
    ObjectNode status =
        Json.object()
            .put("running", true)
            .put("project", project.toString())
            .put("pid", ProcessHandle.current().pid())
            .put(
                "uptimeSeconds", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAtNanos))
            .put("idleSeconds", idle.toSeconds())
            .put("calls", calls.get());
    servers.running().forEach(status.putArray("servers")::add);
    return status;
  }
}
