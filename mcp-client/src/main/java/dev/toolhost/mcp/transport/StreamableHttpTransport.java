package dev.toolhost.mcp.transport;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.mcp.protocol.Revision;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Streamable HTTP in both eras. A request's own {@code _meta} says which era it belongs to. */
public final class StreamableHttpTransport implements Transport {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final HttpSession session;
  private final HttpJobs jobs;
  private final Receiver receiver;
  private volatile CountDownLatch listening = new CountDownLatch(0);

  public StreamableHttpTransport(
      URI url, HttpSender sender, ExecutorService threads, Receiver receiver) {
    this.session = new HttpSession(url);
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
    HttpJobs.Work send = job -> job.send(session.post(message, Map.of())).message();
    return jobs.start(null, true, send, lost -> {}).done();
  }

  @Override
  public boolean abandon(JsonNode requestId) {
    jobs.abort(requestId);
    return !session.isLegacy();
  }

  @Override
  public void agree(Revision revision) {
    session.agree(revision);
  }

  @Override
  public void listen() {
    listening = new CountDownLatch(1);
    jobs.start(null, false, this::keepListening, unsupported -> listening.countDown());
  }

  private void keepListening(HttpJobs.Job job)
      throws FaultException, IOException, InterruptedException {
    HttpReply reply = job.send(session.get(null));
    listening.countDown();
    if (reply.isEventStream()) {
      new EventStream(job, session, receiver).readToEnd(reply);
    }
  }

  private void exchange(HttpJobs.Job job, Message.Request request, Map<String, String> extra)
      throws FaultException, IOException, InterruptedException {
    // What a call makes the server ask is lost if the stream for it is not open yet.
    if (request.method().equals("tools/call")
        && !listening.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
      listening.countDown();
    }
    HttpReply reply = job.send(session.post(request, modernHeaders(request, extra)));
    if (!reply.isSuccess()) {
      refuse(job, request, reply);
      return;
    }
    if (request.method().equals("initialize")) {
      session.begin(reply);
    }
    if (reply.isEventStream()) {
      new EventStream(job, session, receiver).readToAnswer(reply, request.id());
      return;
    }
    Message body = reply.message();
    if (body instanceof Message.Invalid invalid
        && invalid.excerpt().isEmpty()
        && invalid.isReply()) {
      // Reading stopped at the size limit, perhaps before the id.
      body = new Message.Invalid(request.id(), true, invalid.error(), "");
    }
    if (!EventStream.answers(body, request.id())) {
      throw new FaultException(reply.refusal(body));
    }
    receiver.received(body, request.id());
  }

  private void refuse(HttpJobs.Job job, Message.Request request, HttpReply reply)
      throws FaultException, IOException, InterruptedException {
    Message body = reply.message();
    Fault.Refused refusal = reply.refusal(body);
    boolean isAnswer =
        body instanceof Message.ErrorResponse failure && request.id().equals(failure.id());
    // A tool that ran may also fail with such a status, and speak of a session of its own.
    if (!request.method().equals("server/discover")
        && session.endIfForgotten(job, refusal, isAnswer || reply.status() != 404)) {
      throw new FaultException(
          new Fault.Undelivered("keeps forgetting its session: it " + refusal.clause()));
    }
    if (body instanceof Message.ErrorResponse failure
        && (isAnswer || McpErrors.isModern(failure.error()))) {
      receiver.received(new Message.ErrorResponse(request.id(), failure.error()), request.id());
    } else {
      throw new FaultException(refusal);
    }
  }

  private static Map<String, String> modernHeaders(
      Message.Request request, Map<String, String> extra) {
    JsonNode version = Meta.get(request.params(), Meta.PROTOCOL_VERSION);
    if (!version.isTextual()) {
      return Map.of();
    }
    Map<String, String> headers = new HashMap<>(extra);
    headers.put(McpHeaders.PROTOCOL_VERSION, version.asText());
    headers.put(McpHeaders.METHOD, request.method());
    McpHeaders.nameOf(request.method(), request.params())
        .ifPresent(name -> headers.put(McpHeaders.NAME, McpHeaders.encode(name)));
    return headers;
  }

  @Override
  public synchronized void close() {
    jobs.settle(PATIENCE);
    HttpSender.Spec goodbye = session.end();
    if (goodbye != null) {
      jobs.start(null, true, job -> job.send(goodbye), ignored -> {});
      jobs.settle(PATIENCE);
    }
    jobs.close();
  }
}
