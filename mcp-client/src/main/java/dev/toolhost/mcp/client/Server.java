package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.auth.Browser;
import dev.toolhost.mcp.auth.OAuth;
import dev.toolhost.mcp.jsonrpc.Message;
import dev.toolhost.mcp.transport.Fault;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/** One configured server across its connections: started when needed, and again after it dies. */
final class Server implements Connection.Owner, Catalog.Source, Connector.Steps {
  private final Executor threads;
  private final ServerLog log;
  private final Path cacheFolder;
  private final SavedState saved;
  private final Subscriptions subscriptions;
  private final Dialer dialer;
  private final Connector connector;
  private final Map<ListKind, Catalog> catalogs = new EnumMap<>(ListKind.class);
  private final List<Lease> leases = new CopyOnWriteArrayList<>();
  private final Backoff revivals = new Backoff();
  private final AtomicBoolean reviving = new AtomicBoolean();
  private volatile ServerConfig config;

  Server(ServerConfig config, ServerPool.Services services) {
    this.config = config;
    this.threads = services.threads();
    Path logFile = services.home().resolve("logs/mcp/" + config.fileName() + ".log");
    this.log = new ServerLog(config.name(), logFile, services.files(), this::redact);
    // What a legacy server lists depends on what its client declares.
    String declared = services.capabilities().has("sampling") ? "-sampling" : "";
    this.cacheFolder = services.home().resolve("cache/mcp");
    Path cache = cacheFolder.resolve(config.fileName() + declared + ".json");
    this.saved = new SavedState(cache, config::fingerprint, services.files());
    this.subscriptions =
        new Subscriptions(
            services.threads(), config.timeouts().startup(), this::assumeListsChanged);
    this.dialer = new Dialer(this, () -> leases.get(0).starter(), log, services);
    this.connector = new Connector(this, log, threads);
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

  ServerLog log() {
    return log;
  }

  Dialer dialer() {
    return dialer;
  }

  Era era() {
    return saved.era();
  }

  Connector connector() {
    return connector;
  }

  Catalog catalog(ListKind kind) {
    return Objects.requireNonNull(catalogs.get(kind));
  }

  /** In the background. */
  void start() {
    if (!(config.endpoint() instanceof Endpoint.Off)) {
      connector.start();
    }
  }

  @Override
  public boolean isConnected() {
    return connector.live() != null;
  }

  @Override
  public Connection connection() throws ToolException, InterruptedException {
    if (config.endpoint() instanceof Endpoint.Off off) {
      throw new ToolException(off.kind(), off.reason());
    }
    return connector.connection();
  }

  @Override
  public JsonNode request(Outgoing request) throws ToolException, InterruptedException {
    try {
      return connection().request(request);
    } catch (ServerFailure e) {
      // Nothing else is retried: the server may already have acted on the request.
      if (!(e.fault() instanceof Fault.Undelivered)) {
        throw e;
      }
      return connection().request(request);
    }
  }

  @Override
  public Connection open() throws ToolException, InterruptedException {

    Connection connection;
    try {
      connection = new Negotiation(new Handshake(config, dialer, log), config, saved).open();
    } catch (ServerFailure e) {
      log.note("Not connected: the server " + e.fault().clause());
      reviveIfWatched();
      throw e;
    }
    subscriptions.resume(connection);
    invalidateLists();
    return connection;
  }

  @Override
  public void stateChanged() {
    tell(ServerListener::stateChanged);
  }

  /** Renews the saved lists, which also has the tools ready for the first call. */
  @Override
  public void afterConnecting(Connection connection) {
    try {
      catalog(ListKind.TOOLS).renew(connection);
      if (saved.has(ListKind.PROMPTS)) {
        catalog(ListKind.PROMPTS).renew(connection);
      }
    } catch (ToolException | InterruptedException e) {
      // Whoever needs the list asks again, and hears why it cannot be had.
    }
  }

  @Override
  public void lost(Connection connection, ServerFailure why) {
    if (!connector.lost(connection, why)) {
      return;
    }
    invalidateLists();
    reviveIfWatched();
  }

  /** No call may come to restart it, and updates would silently stop. */
  private void reviveIfWatched() {
    if (subscriptions.watchesResources()
        && !dialer.isShut()
        && reviving.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(revivals.nextMillis(), TimeUnit.MILLISECONDS, threads)
          .execute(
              () -> {
                reviving.set(false);
                start();
              });
    }
  }

  @Override
  public void notified(Message.Notification notification) {
    switch (notification.method()) {
      case "notifications/resources/updated" ->
          subscriptions.updated(notification.params().path("uri").asText());
      case "notifications/tools/list_changed" -> announceChange(ListKind.TOOLS);
      case "notifications/prompts/list_changed" -> announceChange(ListKind.PROMPTS);
      case "notifications/resources/list_changed" -> {
        catalog(ListKind.TEMPLATES).changeAnnounced();
        announceChange(ListKind.RESOURCES);
      }
      default -> {}
    }
  }

  private void assumeListsChanged() {
    catalogs.keySet().forEach(this::announceChange);
  }

  private void announceChange(ListKind kind) {
    catalog(kind).changeAnnounced();
    listChanged(kind);
  }

  @Override
  public void listChanged(ListKind kind) {
    switch (kind) {
      case TOOLS -> tell(ServerListener::toolsChanged);
      case PROMPTS -> tell(ServerListener::promptsChanged);
      case RESOURCES, TEMPLATES -> tell(ServerListener::resourcesChanged);
    }
  }

  Optional<Runnable> subscribe(String uri, Runnable listener)
      throws ToolException, InterruptedException {
    Runnable queued = subscriptions.queued(listener);
    return subscriptions.add(connection(), uri, queued)
        ? Optional.of(() -> subscriptions.remove(connector.live(), uri, queued))
        : Optional.empty();
  }

  /** Takes settings that differ only in their roots. A modern server asks for them on each call. */
  void changeRoots(ServerConfig changed) {
    config = changed;
    Connection connection = connector.live();
    if (connection != null && !connection.isModern()) {
      connection
          .transport()
          .post(new Message.Notification("notifications/roots/list_changed", Json.object()));
    }
  }

  /** Forgets saved lists, the saved era and past failures. */
  void refresh() {
    saved.clear();
    invalidateLists();
    connector.forgetFailure();
  }

  /** Stops the server. The next use starts it again. */
  void disconnect() {
    connector.stop(dialer::hangUp);
  }

  void login(Browser browser) throws ToolException, InterruptedException {
    try {
      dialer.remote().oauth().login(browser);
    } catch (ToolException e) {
      throw new ToolException(e.kind(), redact(e.getMessage()));
    }
    loginChanged();
  }

  /** Says whether there were any tokens. */
  boolean logout() throws ToolException, InterruptedException {
    OAuth oauth = dialer.remote().oauth();
    disconnect();
    loginChanged();
    return oauth.logout();
  }

  /** What a server lists may depend on who asks, and every project shares the login. */
  private void loginChanged() {
    SavedState.deleteAll(cacheFolder, config.filePrefix() + "*.json");
    refresh();
  }

  private void invalidateLists() {
    catalogs.values().forEach(Catalog::invalidate);
  }

  private void tell(BiConsumer<ServerListener, String> event) {
    for (Lease lease : leases) {
      event.accept(lease.listener(), config.name());
    }
  }

  private String redact(String text) {
    String clean = dialer.redact(text);
    for (Lease lease : leases) {
      clean = lease.redact().apply(clean);
    }
    return clean;
  }
}
