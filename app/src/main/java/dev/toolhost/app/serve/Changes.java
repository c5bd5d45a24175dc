package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.client.ServerListener;
import dev.toolhost.runtime.Session;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells clients when a list or a resource that they watch has changed. */
final class Changes implements ServerListener {
  private final Workspace workspace;
  private final Executor threads;
  private final Consumer<String> notices;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final Map<Incoming, Watch> streams = new ConcurrentHashMap<>();
  private Object announced;
  private String lastProblem = "";

  Changes(Workspace workspace, Executor threads, Consumer<String> notices) {
    this.workspace = workspace;
    this.threads = threads;
    this.notices = notices;
    this.announced = workspace.host().configuration().last().settings();
  }

  /** Looks for changed files. For one thread. */
  void poll() {
    try {
      Object current = workspace.host().settings();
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
    if (watch.isFull()) {
      throw Refusals.invalid("A client can watch at most " + Watch.MAX_RESOURCES + " resources.");
    }
    Optional<Runnable> unsubscribe =
        workspace.resources().watch(uri, session, () -> watch.updated(uri));
    unsubscribe.ifPresent(ending -> watch.keep(uri, ending));
    return unsubscribe.isPresent();
  }

  /** Serves {@code subscriptions/listen}, which stays open until either side ends it. */
  void listen(Incoming request) throws ToolException, InterruptedException {
    ObjectNode filter = Refusals.optionalObject(request.params(), "notifications");
    ObjectNode granted = Json.object();
    Set<Watch.Topic> topics = new HashSet<>();
    for (Watch.Topic topic : Watch.Topic.values()) {
      if (filter.path(topic.key() + "ListChanged").asBoolean()) {
        topics.add(topic);
        granted.put(topic.key() + "ListChanged", true);
      }
    }
    Watch watch = new Watch(topics, request.id());
    for (JsonNode uri : filter.path("resourceSubscriptions")) {
      try {
        if (subscribe(watch, uri.asText(), request.client().session())) {
          granted.withArrayProperty("resourceSubscriptions").add(uri);
        }
      } catch (ToolException e) {
        notices.accept(e.getMessage());
      }
    }
    add(watch);
    streams.put(request, watch);
    watch.open(request, Json.object().set("notifications", granted));
    request.onCancel(() -> end(request));
  }

  /** Closes a client's streams in good order. */
  void endStreams(Client client) {
    for (Incoming request : client.openRequests()) {
      Watch watch = end(request);
      if (watch != null) {
        request.answer(watch.tagged(Json.object()));
      }
    }
  }

  private @Nullable Watch end(Incoming request) {
    Watch watch = streams.remove(request);
    if (watch != null) {
      remove(watch);
    }
    return watch;
  }
}
