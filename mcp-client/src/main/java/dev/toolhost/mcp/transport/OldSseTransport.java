package dev.toolhost.mcp.transport;

import dev.toolhost.mcp.jsonrpc.EventReader;
import dev.toolhost.mcp.jsonrpc.EventWriter;
import dev.toolhost.mcp.jsonrpc.Message;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** The HTTP+SSE transport of 2024-11-05: one stream from the server, and a URL to post to. */
public final class OldSseTransport implements Transport {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final URI url;
  private final HttpJobs jobs;
  private final Receiver receiver;
  private final CountDownLatch hasEndpoint = new CountDownLatch(1);
  private volatile @Nullable URI endpoint;

  public OldSseTransport(URI url, HttpSender sender, ExecutorService threads, Receiver receiver) {
    this.url = url;
    this.jobs = new HttpJobs(sender, threads);
    this.receiver = receiver;
  }

  @Override
  public void start() {
    jobs.start(
        null,
        false,
        this::read,
        fault -> {
          receiver.ended(fault);
          jobs.close();
        });
  }

  private void read(HttpJobs.Job job) throws FaultException, IOException, InterruptedException {
    HttpReply reply = job.send(HttpSender.Spec.get(url, Map.of("Accept", EventWriter.MEDIA_TYPE)));
    if (!reply.isEventStream()) {
      throw new FaultException(reply.refusal(reply.message()));
    }
    EventReader events = reply.events();
    for (EventReader.Event event = events.next(); event != null; event = events.next()) {
      if (event instanceof EventReader.Data data) {
        receiver.received(data.message(), null);
      } else if (event instanceof EventReader.Endpoint named) {
        URI target = HttpSender.resolve(url, named.uri());
        if (!HttpAccess.origin(target).equals(HttpAccess.origin(url))) {
          throw new FaultException(
              new Fault.Broken(
                  "wants its messages, and so its credentials, sent to another origin: "
                      + HttpAccess.origin(target)));
        }
        endpoint = target;
        hasEndpoint.countDown();
      }
    }
    throw new FaultException(new Fault.Broken("closed its event stream"));
  }

  @Override
  public void request(Message.Request request, Map<String, String> headers) {
    jobs.start(
        request.id(),
        false,
        job -> send(job, request),
        fault -> receiver.failed(request.id(), fault));
  }

  @Override
  public CountDownLatch post(Message message) {
    return jobs.start(null, true, job -> send(job, message), lost -> {}).done();
  }

  private void send(HttpJobs.Job job, Message message)
      throws FaultException, IOException, InterruptedException {
    hasEndpoint.await();
    HttpReply reply =
        job.send(HttpSender.Spec.post(Objects.requireNonNull(endpoint), Map.of(), message));
    Message body = reply.message();
    if (reply.status() == 404) {
      throw new FaultException(
          new Fault.Undelivered(
              "keeps forgetting its session: it " + reply.refusal(body).clause()));
    }
    if (!reply.isSuccess()) {
      throw new FaultException(reply.refusal(body));
    }
  }

  @Override
  public void close() {
    jobs.settle(PATIENCE);
    jobs.close();
  }
}
