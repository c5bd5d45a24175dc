package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.auth.Browser;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.McpErrors;
import dev.toolhost.mcp.transport.Fault;
import dev.toolhost.mcp.transport.StdioTransport;
import dev.toolhost.mcp.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One configured server across its connections: started when needed, and again after it dies. */
final class Server implements Connection.Owner, Catalog.Source {
  /** For this long, a failed start that nobody has heard of answers for the next one. */
  private static final long UNHEARD_FAILURE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** A start that took longer than this to fail is not repeated by listings for a while. */
  private static final long SLOW_FAILURE_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final long SLOW_FAILURE_REST_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final ServerPool.Services services;
  private final ServerLog log;
  private final SavedState saved;
  private final Subscriptions subscriptions;
  private final Map<ListKind, Catalog> catalogs = new EnumMap<>(ListKind.class);
  private final List<Lease> leases = new CopyOnWriteArrayList<>();
  private final List<Connection> opened = new CopyOnWriteArrayList<>();
  private volatile ServerConfig config;
  private volatile @Nullable Connection live;
  private volatile @Nullable ToolException problem;
  private @Nullable CompletableFuture<Connection> starting;
  private @Nullable RemoteServer remote;
  private long failedAt;
  private boolean failureUnheard;
  private boolean failedSlowly;
  private int revivals;
  private boolean closed;

  Server(ServerConfig config, ServerPool.Services services) {
    this.config = config;
    this.services = services;
    String file = config.fileName();
    this.log =
        new ServerLog(
            services.home().resolve("logs/mcp/" + file + ".log"), services.files(), this::redact);
    // What a legacy server lists depends on what its client declares.
    String declared = services.capabilities().has("sampling") ? "-sampling" : "";
    this.saved =
        new SavedState(
            services.home().resolve("cache/mcp/" + file + declared + ".json"),
            config::fingerprint,
            services.files());
    this.subscriptions =
        new Subscriptions(
            services.threads(), config.timeouts().startup(), this::assumeListsChanged);
    for (ListKind kind : ListKind.values()) {
      catalogs.put(kind, new Catalog(kind, this, saved));
    }
  }

  @Override
  public ServerConfig config() {
    return config;
  }

  List<Lease> leases() {
    return leases;
  }

  Path logFile() {
    return log.file();
  }

  Catalog catalog(ListKind kind) {
    return Objects.requireNonNull(catalogs.get(kind));
  }

  @Override
  public boolean isConnected() {
    return live != null;
  }

  /** Starts connecting in the background, unless that is under way or done. */
  synchronized void start() {
    if (live == null
        && starting == null
        && !closed
        && !(config.endpoint() instanceof Endpoint.Off)) {
      CompletableFuture<Connection> attempt = new CompletableFuture<>();
      starting = attempt;
      services.threads().execute(() -> connect(attempt));
      tell(ServerListener::stateChanged);
    }
  }

  @Override
  public Connection connection() throws ToolException, InterruptedException {
    Connection connection = live;
    if (connection != null) {
      return connection;
    }
    try {
      return attempt().get();
    } catch (ExecutionException e) {
      synchronized (this) {
        failureUnheard = false;
      }
      throw e.getCause() instanceof ToolException failure
          ? failure
          : new ToolException(ErrorKind.INTERNAL, e.toString(), e);
    }
  }

  private synchronized CompletableFuture<Connection> attempt() throws ToolException {
    requireOn();
    ToolException failure = problem;
    if (failureUnheard
        && failure != null
        && starting == null
        && System.nanoTime() - failedAt < UNHEARD_FAILURE_NANOS) {
      return CompletableFuture.failedFuture(failure);
    }
    start();
    if (starting == null && live == null) {
      throw ServerFailure.of(config.name(), new Fault.Broken("was stopped"), log);
    }
    return starting != null ? starting : CompletableFuture.completedFuture(live);
  }

  private void requireOn() throws ToolException {
    if (config.endpoint() instanceof Endpoint.Off off) {
      throw new ToolException(off.kind(), off.reason());
    }
  }

  /** Keeps a server that hangs from holding up one listing after another. */
  synchronized void requireWorthListing() throws ToolException {
    ToolException failure = problem;
    if (failure != null && failedSlowly && System.nanoTime() - failedAt < SLOW_FAILURE_REST_NANOS) {
      throw failure;
    }
  }

  @Override
  public JsonNode request(Outgoing request) throws ToolException, InterruptedException {
    try {
      return requestOnce(request);
    } catch (ServerFailure e) {
      // Nothing else is retried: the server may already have acted on the request.
      if (!(e.fault() instanceof Fault.Undelivered)) {
        throw e;
      }
      return requestOnce(request);
    }
  }

  private JsonNode requestOnce(Outgoing request) throws ToolException, InterruptedException {
    Connection connection = connection();
    try {
      return connection.request(request);
    } catch (RpcException e) {
      if (e.error().code() == McpErrors.UNSUPPORTED_VERSION) {
        connection.retire(new Fault.Broken("no longer speaks the revision that it agreed to"));
      }
      throw e;
    }
  }

  private void connect(CompletableFuture<Connection> attempt) {
    long began = System.nanoTime();
    try {
      log.clearTail();
      Connection connection = new Handshake(config, saved, this::dial).open();
      subscriptions.resume(connection);
      connected(connection);
      attempt.complete(connection);
    } catch (ToolException e) {
      failed(e, began);
      attempt.completeExceptionally(e);
    } catch (InterruptedException | RuntimeException | LinkageError e) {
      ToolException failure =
          new ToolException(
              ErrorKind.INTERNAL,
              redact("Connecting to server \"" + config.name() + "\" failed: " + e),
              e);
      failed(failure, began);
      attempt.completeExceptionally(failure);
    }
    tell(ServerListener::stateChanged);
    renewSavedLists();
  }

  private synchronized void connected(Connection connection) {
    catalogs.values().forEach(Catalog::invalidate);
    starting = null;
    problem = null;
    live = connection;
    if (!connection.isUsable()) {
      live = null;
    }
  }

  private void failed(ToolException failure, long began) {
    log.note(failure.getMessage().split(" Its last output:", 2)[0]);
    synchronized (this) {
      starting = null;
      problem = failure;
      failedAt = System.nanoTime();
      failureUnheard = true;
      failedSlowly = failedAt - began > SLOW_FAILURE_NANOS;
    }
  }

  private void renewSavedLists() {
    try {
      for (ListKind kind : List.of(ListKind.TOOLS, ListKind.PROMPTS)) {
        if (isConnected() && (kind == ListKind.TOOLS || saved.has(kind))) {
          catalog(kind).forCall();
        }
      }
    } catch (ToolException | InterruptedException e) {
      // Whoever needs the list asks again, and hears why it cannot be had.
    }
  }

  private Connection dial(boolean oldSse) throws ToolException {
    Connection connection;
    synchronized (this) {
      if (closed) {
        throw ServerFailure.of(config.name(), new Fault.Broken("was stopped"), log);
      }
      connection =
          new Connection(transport(oldSse), this, log, services.capabilities(), services.threads());
      opened.removeIf(Connection::isClosed);
      opened.add(connection);
      connection.transport().start();
    }
    return connection;
  }

  private Function<Transport.Receiver, Transport> transport(boolean oldSse) throws ToolException {
    if (config.endpoint() instanceof Endpoint.Local local) {
      try {
        ChildProcess child = leases.get(0).starter().start(local.spec());
        return receiver -> new StdioTransport(child, log::output, services.threads(), receiver);
      } catch (IOException e) {
        String program = local.spec().command().get(0);
        throw ServerFailure.of(
            config.name(),
            new Fault.Broken("could not be started as " + program + ": " + ToolException.reason(e)),
            log);
      }
    }
    RemoteServer server = remote();
    return receiver -> server.transport(oldSse, receiver);
  }

  /** The HTTP side, which is loaded only for a server that has a URL. */
  synchronized RemoteServer remote() throws ToolException {
    requireOn();
    if (!(config.endpoint() instanceof Endpoint.Remote endpoint)) {
      throw new ToolException(
          ErrorKind.USAGE,
          "Server \""
              + config.name()
              + "\" is a local program, so it has no login. Give it credentials through \"env\".");
    }
    if (remote == null) {
      remote = new RemoteServer(config, endpoint, services);
    }
    return remote;
  }

  @Override
  public void notified(Message.Notification notification) {
    if (notification.method().equals("notifications/resources/updated")) {
      subscriptions.updated(notification.params().path("uri").asText());
    }
    for (ListKind kind : ListKind.values()) {
      if (notification.method().equals("notifications/" + kind.capability() + "/list_changed")) {
        announceChange(kind);
      }
    }
  }

  private void assumeListsChanged() {
    catalogs.keySet().forEach(this::announceChange);
  }

  private void announceChange(ListKind kind) {
    if (kind == ListKind.RESOURCES) {
      catalog(ListKind.TEMPLATES).changeAnnounced();
    }
    if (kind != ListKind.TEMPLATES) {
      catalog(kind).changeAnnounced();
      listChanged(kind);
    }
  }

  @Override
  public void listChanged(ListKind kind) {
    switch (kind) {
      case TOOLS -> tell(ServerListener::toolsChanged);
      case PROMPTS -> tell(ServerListener::promptsChanged);
      case RESOURCES, TEMPLATES -> tell(ServerListener::resourcesChanged);
    }
  }

  @Override
  public synchronized void lost(Connection connection, ServerFailure why) {
    if (!connection.equals(live)) {
      return;
    }
    live = null;
    problem = why;
    failureUnheard = false;
    failedSlowly = false;
    catalogs.values().forEach(Catalog::invalidate);
    tell(ServerListener::stateChanged);
    if (subscriptions.watchesResources()) {
      // No call may come to restart it, and updates would silently stop.
      long seconds = 1L << Math.min(revivals++, 6);
      CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS, services.threads())
          .execute(this::start);
    }
  }

  Optional<Runnable> subscribe(String uri, Runnable listener)
      throws ToolException, InterruptedException {
    return subscriptions.add(connection(), uri, listener)
        ? Optional.of(() -> subscriptions.remove(live, uri, listener))
        : Optional.empty();
  }

  /** Takes settings that differ only in their roots. A modern server asks for them on each call. */
  void changeRoots(ServerConfig changed) {
    config = changed;
    Connection connection = live;
    if (connection != null && !connection.isModern()) {
      connection
          .transport()
          .post(new Message.Notification("notifications/roots/list_changed", Json.object()));
    }
  }

  /** Forgets saved lists, the saved era and past failures. */
  void refresh() {
    saved.clear();
    catalogs.values().forEach(Catalog::invalidate);
    forgetFailure();
  }

  synchronized void forgetFailure() {
    problem = null;
  }

  /** Stops the server. The next use starts it again. */
  void disconnect() {
    CompletableFuture<Connection> attempt;
    synchronized (this) {
      attempt = starting;
    }
    opened.forEach(Connection::close);
    if (attempt != null) {
      attempt.handle((connection, failure) -> true).join();
    }
    forgetFailure();
  }

  void login(Browser browser) throws ToolException, InterruptedException {
    try {
      remote().oauth().login(browser);
    } catch (ToolException e) {
      throw new ToolException(e.kind(), redact(e.getMessage()));
    }
    forgetFailure();
    // What a server lists may depend on who asks.
    catalogs.values().forEach(Catalog::invalidate);
  }

  /** Refuses any further start, and says whether there is anything for {@link #close} to stop. */
  synchronized boolean shut() {
    closed = true;
    return !opened.isEmpty() || remote != null;
  }

  void close() {
    disconnect();
    synchronized (this) {
      if (remote != null) {
        remote.close();
      }
    }
  }

  synchronized ServerStatus status() {
    Connection connection = live;
    Connection.Terms terms = connection == null ? null : connection.terms();
    JsonNode tools = catalog(ListKind.TOOLS).lastSeen();
    String why = problem == null ? null : problem.getMessage();
    String transport = "stdio";
    if (config.endpoint() instanceof Endpoint.Off off) {
      transport = "";
      why = off.reason();
    } else if (config.endpoint() instanceof Endpoint.Remote) {
      transport = saved.era() == Era.OLD_SSE ? "sse" : "http";
    }
    return new ServerStatus(
        config.name(),
        state(),
        transport,
        terms == null ? null : terms.revision().id(),
        tools == null ? null : tools.size(),
        terms == null ? Json.object() : terms.serverInfo(),
        terms == null ? null : terms.instructions(),
        why);
  }

  private ServerStatus.State state() {
    if (config.endpoint() instanceof Endpoint.Off off) {
      return off.kind() == ErrorKind.DISABLED
          ? ServerStatus.State.DISABLED
          : ServerStatus.State.FAILED;
    }
    if (live != null || starting != null) {
      return live != null ? ServerStatus.State.CONNECTED : ServerStatus.State.STARTING;
    }
    if (problem instanceof ServerFailure failure && failure.fault() instanceof Fault.Unauthorized) {
      return ServerStatus.State.NEEDS_LOGIN;
    }
    return problem == null ? ServerStatus.State.IDLE : ServerStatus.State.FAILED;
  }

  private void tell(BiConsumer<ServerListener, String> event) {
    for (Lease lease : leases) {
      event.accept(lease.listener(), config.name());
    }
  }

  private String redact(String text) {
    String clean = text;
    for (Lease lease : leases) {
      clean = lease.redact().apply(clean);
    }
    return clean;
  }
}
