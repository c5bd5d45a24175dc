package dev.toolhost.mcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.mcp.jsonrpc.EventReader;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpHeaders;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One stream of a server's events, across the connections that carry it. For one job. */
final class EventStream {
  private static final int MAX_FRUITLESS_RESUMES = 3;
  private static final Duration DEFAULT_RETRY = Duration.ofMillis(500);
  private static final Duration SHORTEST_RETRY = Duration.ofMillis(20);
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);
  private static final Duration DRAIN_TIME = Duration.ofSeconds(1);

  private final HttpJobs.Job job;
  private final HttpSession session;
  private final Transport.Receiver receiver;
  private @Nullable String lastId;
  private Duration retry = DEFAULT_RETRY;
  private int fruitless;

  EventStream(HttpJobs.Job job, HttpSession session, Transport.Receiver receiver) {
    this.job = job;
    this.session = session;
    this.receiver = receiver;
  }

  /** Reads a request's stream to its answer, resuming it where the server allows that. */
  void readToAnswer(HttpReply first, JsonNode requestId)
      throws FaultException, InterruptedException {
    HttpReply reply = first;
    while (!pump(reply, requestId)) {
      if (!session.isLegacy() || lastId == null || fruitless > MAX_FRUITLESS_RESUMES) {
        throw closedEarly("");
      }
      try {
        reply = reconnect();
      } catch (FaultException e) {
        throw closedEarly(", and then " + e.fault().clause());
      }
      if (!reply.isEventStream()) {
        throw closedEarly(", and would not resume it (HTTP " + reply.status() + ")");
      }
    }
  }

  /** The request is running, so no failure may look like one that is safe to repeat. */
  private static FaultException closedEarly(String detail) {
    return new FaultException(new Fault.Broken("closed the stream before answering" + detail));
  }

  /**
   * Reads the server's own stream for as long as the session lasts. It outlasts a server's restart,
   * or changes would go unheard until the next request.
   */
  void readToEnd(HttpReply first) throws IOException, InterruptedException {
    pump(first, null);
    boolean goOn = true;
    while (goOn && !session.hasEnded()) {
      goOn = readAgain();
    }
  }

  private boolean readAgain() throws IOException, InterruptedException {
    HttpReply reply;
    try {
      reply = reconnect();
    } catch (FaultException e) {
      fruitless++;
      return !(e.fault() instanceof Fault.Unauthorized);
    }
    if (reply.isEventStream()) {
      pump(reply, null);
      return true;
    }
    fruitless++;
    if (session.endIfForgotten(job, reply.refusal(reply.message()), true)) {
      receiver.expired(new Fault.Broken("forgot its session"));
    }
    // 409: the server has yet to notice that the last stream broke.
    return reply.status() >= 500 || reply.status() == 409;
  }

  private HttpReply reconnect() throws FaultException, InterruptedException {
    long asked = Math.max(retry.toMillis(), SHORTEST_RETRY.toMillis());
    Thread.sleep(
        Math.max(asked, Math.min(asked << Math.min(fruitless, 16), LONGEST_RETRY.toMillis())));
    return job.send(session.get(lastId));
  }

  /** Passes on a connection's messages until it ends, and says whether one answered the request. */
  private boolean pump(HttpReply reply, @Nullable JsonNode requestId) {
    EventReader events = reply.events();
    boolean answered = false;
    fruitless++;
    try {
      for (EventReader.Event event = events.next(); event != null; event = events.next()) {
        if (event instanceof EventReader.Data data) {
          fruitless = 0;
          receiver.received(data.message(), requestId);
          if (requestId != null && answers(data.message(), requestId)) {
            answered = true;
            // Reading to the end lets the connection be used again, if the server does end it.
            job.abortAfter(DRAIN_TIME);
          }
        }
      }
    } catch (IOException dropped) {
      // To the protocol, a dropped stream and a closed one are the same.
    }
    String reached = events.lastId().filter(McpHeaders::isPrintable).orElse(lastId);
    fruitless = Objects.equals(reached, lastId) ? fruitless : 0;
    lastId = reached;
    retry = events.retry().orElse(retry);
    return answered;
  }

  /** An error without an id can only be about the request whose reply it is. */
  static boolean answers(Message message, JsonNode requestId) {
    if (message instanceof Message.Batch batch) {
      return batch.messages().stream().anyMatch(item -> answers(item, requestId));
    }
    JsonNode id = null;
    if (message instanceof Message.Response response) {
      id = response.id();
    } else if (message instanceof Message.ErrorResponse failure) {
      id = Objects.requireNonNullElse(failure.id(), requestId);
    } else if (message instanceof Message.Invalid invalid && invalid.isReply()) {
      id = invalid.id();
    }
    return id != null && id.asText().equals(requestId.asText());
  }
}
