package dev.toolhost.app.serve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.Meta;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes that one listener wants to hear of, and where it hears them. */
final class Watch {
  /** A list that can change. */
  enum Topic {
    TOOLS,
    PROMPTS,
    RESOURCES;

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Set<Topic> topics;
  private final @Nullable JsonNode subscriptionId;
  private final Map<String, Runnable> resources = new HashMap<>();
  private @Nullable Channel channel;
  private boolean closed;

  /** A legacy client's, which covers every list. */
  Watch() {
    this(Set.of(Topic.values()), null);
  }

  Watch(Set<Topic> topics, @Nullable JsonNode subscriptionId) {
    this.topics = topics;
    this.subscriptionId = subscriptionId;
  }

  /** Sends what follows to this channel, and gives the one that it replaces. */
  synchronized @Nullable Channel attach(@Nullable Channel next) {
    Channel previous = channel;
    channel = next;
    return previous;
  }

  /**
   * Starts a modern stream, if the client can take one. The acknowledgement comes first, and no
   * change after it is missed.
   */
  synchronized boolean open(Incoming request, ObjectNode granted) {
    boolean opened =
        request.send(notification("notifications/subscriptions/acknowledged", granted));
    channel = opened ? request.channel() : null;
    return opened;
  }

  void changed(Topic topic) {
    if (topics.contains(topic)) {
      send(notification("notifications/" + topic.key() + "/list_changed", Json.object()));
    }
  }

  void updated(String uri) {
    send(notification("notifications/resources/updated", Json.object().put("uri", uri)));
  }

  private Message notification(String method, ObjectNode params) {
    return new Message.Notification(method, tagged(params));
  }

  ObjectNode tagged(ObjectNode json) {
    if (subscriptionId != null) {
      json.putObject(Meta.FIELD).set(Meta.SUBSCRIPTION_ID, subscriptionId);
    }
    return json;
  }

  void send(Message message) {
    Channel current;
    synchronized (this) {
      current = channel;
    }
    if (current != null) {
      current.send(message);
    }
  }

  synchronized int sizeWith(String uri) {
    return resources.size() + (resources.containsKey(uri) ? 0 : 1);
  }

  /** Takes over a subscription to a resource. */
  void keep(String uri, Runnable unsubscribe) {
    Runnable surplus;
    synchronized (this) {
      surplus = closed ? unsubscribe : resources.put(uri, unsubscribe);
    }
    if (surplus != null) {
      surplus.run();
    }
  }

  void drop(String uri) {
    Runnable unsubscribe;
    synchronized (this) {
      unsubscribe = resources.remove(uri);
    }
    if (unsubscribe != null) {
      unsubscribe.run();
    }
  }

  /** Ends every subscription, which may mean waiting for a server. */
  void close() {
    List<String> uris;
    synchronized (this) {
      closed = true;
      uris = List.copyOf(resources.keySet());
    }
    uris.forEach(this::drop);
  }
}
