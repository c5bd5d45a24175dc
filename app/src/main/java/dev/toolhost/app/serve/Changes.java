package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.client.ServerListener;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.settings.Settings;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Tells clients when a list or a resource that they watch has changed. */
final class Changes implements ServerListener {
  private final Workspace workspace;
  private final Executor threads;
  private final Consumer<String> notices;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final Map<Incoming, Watch> streams = new ConcurrentHashMap<>();
  private final int mostResources;
  private Settings announced;
  private String lastProblem = "";

  Changes(Workspace workspace, Executor threads, Consumer<String> notices, int mostResources) {
    this.mostResources = mostResources;
    this.workspace = workspace;
    this.threads = threads;
    this.notices = notices;
    this.announced = workspace.host().configuration().last().settings();
  }

  /** Looks for changed files. For one thread. */
  void poll() {
    try {
      Settings current = workspace.host().settings();
      lastProblem = "";
      if (!current.equals(announced)) {
        announced = current;
        for (Watch.Topic topic : Watch.Topic.values()) {
          announce(topic);
        }
      }
    } catch (ToolException e) {
      if (!lastProblem.equals(e.getMessage())) {
        lastProblem = e.getMessage();
        notices.accept(lastProblem);
      }
    }
  }

  @Override
  public void toolsChanged(String server) {
    announce(Watch.Topic.TOOLS);
  }

  @Override
  public void resourcesChanged(String server) {
    announce(Watch.Topic.RESOURCES);
  }

  @Override
  public void promptsChanged(String server) {
    announce(Watch.Topic.PROMPTS);
  }

  private void announce(Watch.Topic topic) {
    watches.forEach(watch -> watch.changed(topic));
  }

  void add(Watch watch) {
    watches.add(watch);
  }

  void remove(Watch watch) {
    watches.remove(watch);
    watch.attach(null);
    threads.execute(watch::close);
  }

  /** False if nothing reports changes to the resource. Needs the right to read it unasked. */
  boolean subscribe(Watch watch, String uri, Session session)
      throws ToolException, InterruptedException {
    requireRoom(watch.sizeWith(uri));
    Optional<Runnable> unsubscribe =
        workspace.resources().watch(uri, session, () -> watch.updated(uri));
    unsubscribe.ifPresent(ending -> watch.keep(uri, ending));
    return unsubscribe.isPresent();
  }

  private void requireRoom(int resources) throws RpcException {
    if (resources > mostResources) {
      throw Refusals.invalid("A client can watch at most " + mostResources + " resources.");
    }
  }

  /** Serves {@code subscriptions/listen}, which stays open until either side ends it. */
  void listen(Incoming request) throws ToolException, InterruptedException {
    ObjectNode filter = Refusals.optionalObject(request.params(), "notifications");
    Set<String> uris = new LinkedHashSet<>();
    filter.path("resourceSubscriptions").forEach(uri -> uris.add(uri.asText()));
    requireRoom(uris.size());
    ObjectNode granted = Json.object();
    Set<Watch.Topic> topics = new HashSet<>();
    for (Watch.Topic topic : Watch.Topic.values()) {
      if (filter.path(topic.key() + "ListChanged").asBoolean()) {
        topics.add(topic);
        granted.put(topic.key() + "ListChanged", true);
      }
    }
    Watch watch = new Watch(topics, request.id());
    boolean opened = false;
    try {
      for (String uri : uris) {
        if (!request.hasEnded() && grant(watch, uri, request.client().session())) {
          granted.withArrayProperty("resourceSubscriptions").add(uri);
        }
      }
      add(watch);
      opened = watch.open(request, Json.object().set("notifications", granted));
    } finally {
      if (!opened) {
        remove(watch);
      }
    }
    if (!opened) {
      throw Refusals.of(
          RpcError.INVALID_REQUEST, "To listen, accept " + EventWriter.MEDIA_TYPE + ".");
    }
    streams.put(request, watch);
    request.onCancel(() -> end(request));
    if (request.client().hasHungUp()) {
      end(request);
    }
  }

  /** A resource that cannot be watched is only left out of the acknowledgement. */
  private boolean grant(Watch watch, String uri, Session session) throws InterruptedException {
    try {
      return subscribe(watch, uri, session);
    } catch (ToolException e) {
      notices.accept(e.getMessage());
      return false;
    }
  }

  /** Closes these clients' streams in good order, without waiting for them to read. */
  void endStreams(Predicate<Client> whose) {
    for (Incoming request : streams.keySet()) {
      if (whose.test(request.client())) {
        threads.execute(() -> end(request));
      }
    }
  }

  /** A request that the client has cancelled ignores the answer. */
  private void end(Incoming request) {
    Watch watch = streams.remove(request);
    if (watch != null) {
      remove(watch);
      request.answer(watch.tagged(Json.object()));
    }
  }
}
