package dev.toolhost.mcp.transport;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Revision;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What ties a Streamable HTTP connection's requests together. A modern server's stays empty. */
final class HttpSession {
  private final URI url;
  private volatile @Nullable String id;
  private volatile @Nullable Revision legacy;
  private volatile boolean ended;

  HttpSession(URI url) {
    this.url = url;
  }

  void begin(HttpReply toInitialize) {
    id = toInitialize.header(McpHeaders.SESSION_ID).orElse(null);
  }

  void agree(Revision revision) {
    legacy = revision;
  }

  boolean isLegacy() {
    return legacy != null;
  }

  boolean hasEnded() {
    return ended;
  }

  HttpSender.Spec post(Message message, Map<String, String> extra) {
    Map<String, String> headers = headers("application/json, " + EventWriter.MEDIA_TYPE);
    headers.putAll(extra);
    return HttpSender.Spec.post(url, headers, message);
  }

  /** Asks for the server's own stream, or for the rest of the one that had this event. */
  HttpSender.Spec get(@Nullable String lastEventId) {
    Map<String, String> headers = headers(EventWriter.MEDIA_TYPE);
    if (lastEventId != null) {
      headers.put(McpHeaders.LAST_EVENT_ID, lastEventId);
    }
    return HttpSender.Spec.get(url, headers);
  }

  /** Ends the session, and gives the request that tells the server; null if it need not be told. */
  HttpSender.@Nullable Spec end() {
    boolean wasOpen = id != null && !ended;
    ended = true;
    return wasOpen
        ? HttpSender.Spec.delete(url, headers("application/json, " + EventWriter.MEDIA_TYPE))
        : null;
  }

  /**
   * Ends the session if a refusal shows that the server has forgotten it, and says whether it does.
   *
   * @param mayBeUnrelated a refusal like this has other causes too, so a ping must meet it as well
   */
  boolean endIfForgotten(HttpJobs.Job job, Fault.Refused refusal, boolean mayBeUnrelated)
      throws InterruptedException {
    // The specification says 404, but the reference servers answer 400.
    boolean saysSo =
        refusal.status() == 404
            || (refusal.status() == 400
                && refusal.clause().toLowerCase(Locale.ROOT).contains("session"));
    if (id == null || !saysSo || (mayBeUnrelated && !refusesPing(job, refusal.status()))) {
      return false;
    }
    ended = true;
    return true;
  }

  private boolean refusesPing(HttpJobs.Job job, int status) throws InterruptedException {
    Message ping =
        new Message.Request(new TextNode("ping-" + System.nanoTime()), "ping", Json.object());
    try {
      return job.send(post(ping, Map.of())).status() == status;
    } catch (FaultException unknown) {
      return false;
    }
  }

  private Map<String, String> headers(String accept) {
    Map<String, String> headers = new HashMap<>();
    headers.put("Accept", accept);
    String session = id;
    if (session != null) {
      headers.put(McpHeaders.SESSION_ID, session);
    }
    Revision revision = legacy;
    if (revision != null) {
      headers.put(McpHeaders.PROTOCOL_VERSION, revision.id());
    }
    return headers;
  }
}
