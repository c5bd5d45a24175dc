package dev.toolhost.mcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.jsonrpc.EventReader;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Streamable HTTP in both eras. A request's own {@code _meta} says which era it belongs to. */
public final class StreamableHttpTransport implements Transport {
  private static final String ACCEPT = "Accept";
  private static final int MAX_FRUITLESS_RESUMES = 3;
  private static final Duration DEFAULT_RETRY = Duration.ofMillis(500);
  private static final Duration SHORTEST_RETRY = Duration.ofMillis(20);
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /** Where a stream of events has got to, across its connections. */
  private static final class Cursor {
    private @Nullable String lastId;
    private Duration retry = DEFAULT_RETRY;
    private int fruitless;
  }

  private final URI url;
  private final HttpJobs jobs;
  private final Receiver receiver;
  private final AtomicReference<@Nullable String> session = new AtomicReference<>();
  private volatile @Nullable Revision legacy;
  private volatile CountDownLatch listening = new CountDownLatch(0);
  private volatile boolean expired;

  public StreamableHttpTransport(
      URI url, HttpSender sender, ExecutorService threads, Receiver receiver) {
    this.url = url;
    this.jobs = new HttpJobs(sender, threads);
    this.receiver = receiver;
  }

  @Override
  public void request(Message.Request request, Map<String, String> extra) {
    jobs.start(
        request.id(),
        false,
        job -> exchange(job, request, extra),
        fault -> receiver.failed(request.id(), fault));
  }

  @Override
  public CountDownLatch post(Message message) {
    return jobs.start(
            null,
            true,
            job -> job.send(HttpSender.Spec.post(url, sessionHeaders(), message)).message(),
            lost -> {})
        .done();
  }

  @Override
  public boolean abandon(JsonNode requestId) {
    jobs.abort(requestId);
    return legacy == null;
  }

  @Override
  public void agree(Revision revision) {
    legacy = revision;
  }

  @Override
  public void listen() {
    listening = new CountDownLatch(1);
    jobs.start(null, false, this::keepListening, unsupported -> listening.countDown());
  }

  private void exchange(HttpJobs.Job job, Message.Request request, Map<String, String> extra)
      throws FaultException, IOException, InterruptedException {
    // What a call makes the server ask is lost if the stream for it is not open yet.
    if (request.method().equals("tools/call")
        && !listening.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
      listening.countDown();
    }
    Map<String, String> headers = headers(request, extra);
    HttpReply reply = job.send(HttpSender.Spec.post(url, headers, request));
    if (!reply.isSuccess()) {
      refuse(job, request, reply, headers.containsKey(McpHeaders.SESSION_ID));
      return;
    }
    if (request.method().equals("initialize")) {
      session.set(reply.header(McpHeaders.SESSION_ID).orElse(null));
    }
    if (reply.isEventStream()) {
      follow(job, request.id(), reply);
      return;
    }
    Message body = reply.message();
    if (body instanceof Message.Invalid invalid
        && invalid.excerpt().isEmpty()
        && invalid.isReply()) {
      // Reading stopped at the size limit, perhaps before the id.
      body = new Message.Invalid(request.id(), true, invalid.error(), "");
    }
    if (!answers(body, request.id())) {
      throw new FaultException(reply.refusal(body));
    }
    receiver.received(body, request.id());
  }

  private void refuse(
      HttpJobs.Job job, Message.Request request, HttpReply reply, boolean hadSession)
      throws FaultException, IOException, InterruptedException {
    Message body = reply.message();
    Fault.Refused refusal = reply.refusal(body);
    boolean isAnswer =
        body instanceof Message.ErrorResponse failure && request.id().equals(failure.id());
    // A tool that ran may also fail with such a status, and speak of a session of its own.
    boolean isPlain = reply.status() == 404 && !isAnswer;
    if (hadSession && saysSessionIsGone(refusal) && (isPlain || refusesPing(job, reply.status()))) {
      expired = true;
      throw new FaultException(
          new Fault.Undelivered("keeps forgetting its session: it " + refusal.clause()));
    }
    if (body instanceof Message.ErrorResponse failure
        && (request.id().equals(failure.id()) || McpErrors.isModern(failure.error()))) {
      receiver.received(new Message.ErrorResponse(request.id(), failure.error()), request.id());
    } else {
      throw new FaultException(refusal);
    }
  }

  /** The specification says 404, but the reference servers answer 400. */
  private static boolean saysSessionIsGone(Fault.Refused refusal) {
    return refusal.status() == 404
        || (refusal.status() == 400
            && refusal.clause().toLowerCase(Locale.ROOT).contains("session"));
  }

  private boolean refusesPing(HttpJobs.Job job, int status) throws InterruptedException {
    Message ping =
        new Message.Request(new TextNode("ping-" + System.nanoTime()), "ping", Json.object());
    try {
      return job.send(HttpSender.Spec.post(url, sessionHeaders(), ping)).status() == status;
    } catch (FaultException unknown) {
      return false;
    }
  }

  /** Reads a request's stream to its answer, resuming it where the server allows that. */
  private void follow(HttpJobs.Job job, JsonNode requestId, HttpReply first)
      throws FaultException, InterruptedException {
    Cursor cursor = new Cursor();
    HttpReply reply = first;
    while (!pump(job, reply, cursor, requestId)) {
      if (legacy == null || cursor.lastId == null || cursor.fruitless > MAX_FRUITLESS_RESUMES) {
        throw new FaultException(new Fault.Broken("closed the stream before answering"));
      }
      Thread.sleep(pause(cursor));
      reply = resume(job, cursor);
      if (!reply.isSuccess() || !reply.isEventStream()) {
        throw new FaultException(
            new Fault.Broken(
                "closed the stream before answering, and would not resume it (HTTP "
                    + reply.status()
                    + ")"));
      }
    }
  }

  /** The request is running, so no failure here may look like one that is safe to repeat. */
  private HttpReply resume(HttpJobs.Job job, Cursor cursor)
      throws FaultException, InterruptedException {
    try {
      return job.send(HttpSender.Spec.get(url, streamHeaders(cursor)));
    } catch (FaultException e) {
      throw new FaultException(
          new Fault.Broken("closed the stream before answering, and then " + e.fault().clause()));
    }
  }

  private void keepListening(HttpJobs.Job job)
      throws FaultException, IOException, InterruptedException {
    Cursor cursor = new Cursor();
    HttpReply first = job.send(HttpSender.Spec.get(url, streamHeaders(cursor)));
    listening.countDown();
    if (!first.isSuccess() || !first.isEventStream()) {
      return;
    }
    pump(job, first, cursor, null);
    do {
      Thread.sleep(pause(cursor));
    } while (!expired && listenAgain(job, cursor));
  }

  /**
   * Outlasts a server's restart, or changes would go unheard until the next request. Says whether
   * to go on.
   */
  private boolean listenAgain(HttpJobs.Job job, Cursor cursor)
      throws IOException, InterruptedException {
    HttpReply reply;
    try {
      reply = job.send(HttpSender.Spec.get(url, streamHeaders(cursor)));
    } catch (FaultException e) {
      cursor.fruitless++;
      return !(e.fault() instanceof Fault.Unauthorized);
    }
    if (reply.isSuccess() && reply.isEventStream()) {
      pump(job, reply, cursor, null);
      return true;
    }
    cursor.fruitless++;
    if (session.get() != null
        && saysSessionIsGone(reply.refusal(reply.message()))
        && refusesPing(job, reply.status())) {
      expired = true;
      receiver.expired(new Fault.Broken("forgot its session"));
    }
    // 409: the server has yet to notice that the last stream broke.
    return reply.status() >= 500 || reply.status() == 409;
  }

  /** Passes on a stream's messages until it ends, and says whether one answered the request. */
  private boolean pump(
      HttpJobs.Job job, HttpReply reply, Cursor cursor, @Nullable JsonNode requestId) {
    EventReader events = reply.events();
    boolean answered = false;
    cursor.fruitless++;
    try {
      for (EventReader.Event event = events.next(); event != null; event = events.next()) {
        if (event instanceof EventReader.Data data) {
          cursor.fruitless = 0;
          receiver.received(data.message(), requestId);
          if (requestId != null && answers(data.message(), requestId)) {
            answered = true;
            // Reading to the end lets the connection be used again, if the server does end it.
            job.abortAfter(PATIENCE);
          }
        }
      }
    } catch (IOException dropped) {
      // To the protocol, a dropped stream and a closed one are the same.
    }
    String lastId = events.lastId().filter(McpHeaders::isPrintable).orElse(cursor.lastId);
    cursor.fruitless = Objects.equals(lastId, cursor.lastId) ? cursor.fruitless : 0;
    cursor.lastId = lastId;
    cursor.retry = events.retry().orElse(cursor.retry);
    return answered;
  }

  private static long pause(Cursor cursor) {
    long asked = Math.max(cursor.retry.toMillis(), SHORTEST_RETRY.toMillis());
    return Math.max(
        asked, Math.min(asked << Math.min(cursor.fruitless, 16), LONGEST_RETRY.toMillis()));
  }

  private static boolean answers(Message message, JsonNode requestId) {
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

  private Map<String, String> headers(Message.Request request, Map<String, String> extra) {
    Map<String, String> headers = sessionHeaders();
    JsonNode version = Meta.get(request.params(), Meta.PROTOCOL_VERSION);
    if (version.isTextual()) {
      headers.putAll(extra);
      headers.put(McpHeaders.PROTOCOL_VERSION, version.asText());
      headers.put(McpHeaders.METHOD, request.method());
      McpHeaders.nameOf(request.method(), request.params())
          .ifPresent(name -> headers.put(McpHeaders.NAME, McpHeaders.encode(name)));
    }
    return headers;
  }

  private Map<String, String> streamHeaders(Cursor cursor) {
    Map<String, String> headers = sessionHeaders();
    headers.put(ACCEPT, EventWriter.MEDIA_TYPE);
    if (cursor.lastId != null) {
      headers.put(McpHeaders.LAST_EVENT_ID, cursor.lastId);
    }
    return headers;
  }

  private Map<String, String> sessionHeaders() {
    Map<String, String> headers = new HashMap<>();
    headers.put(ACCEPT, "application/json, " + EventWriter.MEDIA_TYPE);
    String id = session.get();
    if (id != null) {
      headers.put(McpHeaders.SESSION_ID, id);
    }
    Revision revision = legacy;
    if (revision != null) {
      headers.put(McpHeaders.PROTOCOL_VERSION, revision.id());
    }
    return headers;
  }

  @Override
  public synchronized void close() {
    jobs.settle(PATIENCE);
    Map<String, String> headers = sessionHeaders();
    if (session.getAndSet(null) != null && !expired) {
      jobs.start(null, true, job -> job.send(HttpSender.Spec.delete(url, headers)), ignored -> {});
      jobs.settle(PATIENCE);
    }
    jobs.close();
  }
}
