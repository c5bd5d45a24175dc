package dev.toolhost.mcp.auth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.transport.Credentials;
import dev.toolhost.mcp.transport.Fault;
import dev.toolhost.mcp.transport.HttpAccess;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server's OAuth login. The OAuth library is loaded only when a token has to be fetched. */
public final class OAuth implements Credentials, AutoCloseable {
  private static final long SETTLE_SECONDS = 20;
  private static final int TOKENS_REMEMBERED = 4;

  private final String server;
  private final URI url;
  private final OAuthSettings settings;
  private final AuthHttp http;
  private final TokenStore store;
  private final ExecutorService threads;
  private final Lock renewing = new ReentrantLock();
  private final Lock loggingIn = new ReentrantLock();
  private final AtomicInteger logins = new AtomicInteger();
  private final CopyOnWriteArrayList<String> sentTokens = new CopyOnWriteArrayList<>();
  private volatile Challenge challenge = Challenge.NONE;
  private volatile boolean wantsMoreScope;

  /**
   * Does no I/O.
   *
   * @param settings the entry's {@code oauth} object, or a missing node
   * @param folder the token store
   */
  public OAuth(
      String server,
      URI url,
      JsonNode settings,
      HttpAccess http,
      Path folder,
      FileStore files,
      ExecutorService threads)
      throws ToolException {
    this.server = server;
    this.url = url;
    this.settings = OAuthSettings.parse(server, settings);
    this.http = new AuthHttp(http, url);
    this.store =
        new TokenStore(
            folder, files, server + "\0" + url + "\0" + settings.path("clientId").asText(""));
    this.threads = threads;
  }

  @Override
  public Optional<String> authorization() throws ToolException, InterruptedException {
    Optional<Login> login = store.login();
    if (login.isPresent() && login.get().isExpiring()) {
      login = replace(login.get());
    }
    login.ifPresent(used -> remember(used.accessToken()));
    return login.map(Login::header);
  }

  private void remember(String token) {
    if (!token.isEmpty()
        && sentTokens.addIfAbsent(token)
        && sentTokens.size() > TOKENS_REMEMBERED) {
      sentTokens.remove(0);
    }
  }

  /** Hides the latest tokens that the server was sent, which it may quote in an error. */
  public String redact(String text) {
    String clean = text;
    for (String token : sentTokens) {
      clean = clean.replace(token, "[redacted]");
    }
    return clean;
  }

  @Override
  public void refused(Fault.Unauthorized refusal) throws ToolException, InterruptedException {
    Challenge heard = Challenge.parse(refusal.challenges());
    challenge = heard;
    wantsMoreScope = refusal.status() == 403;
    if (wantsMoreScope) {
      // Kept on disk, because the login that asks for it may be another process's.
      store.changeNotes(
          notes ->
              new TokenStore.Notes(
                  notes.issuer(), notes.resourceMetadata(), union(notes.scopes(), heard.scopes())));
    }
  }

  @Override
  public boolean renew(@Nullable String sent, Fault.Unauthorized refusal)
      throws ToolException, InterruptedException {
    int before = logins.get();
    Optional<Login> login = store.login();
    if (login.isPresent() && !login.get().header().equals(sent)) {
      return true;
    }
    if (settings.isMachine()) {
      login(before, (name, page) -> {});
      return true;
    }
    return refusal.status() == 401
        && login.isPresent()
        && replace(login.get()).filter(next -> !next.equals(login.get())).isPresent();
  }

  /** Runs on its own thread: an interrupt must not lose a refresh token that was just rotated. */
  private Optional<Login> replace(Login stale) throws ToolException, InterruptedException {
    try {
      return threads
          .submit(
              () -> {
                renewing.lock();
                try {
                  return store.change(
                      stale.terms().issuer(),
                      current -> stale.equals(current) ? renewed(stale) : current);
                } finally {
                  renewing.unlock();
                }
              })
          .get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ToolException failure
          ? failure
          : new ToolException(ErrorKind.INTERNAL, "Renewing a token failed: " + e.getCause(), e);
    }
  }

  private @Nullable Login renewed(Login stale) throws ToolException, InterruptedException {
    if (settings.isMachine()) {
      return new TokenEndpoint(http, settings).asClient(stale.terms(), store.notes().scopes());
    }
    return stale.refreshToken() == null
        ? stale
        : new TokenEndpoint(http, settings).refresh(stale, stale.refreshToken());
  }

  /** Logs in afresh, for what the server last asked. Threads that ask together share one login. */
  public void login(Browser browser) throws ToolException, InterruptedException {
    login(logins.get(), browser);
  }

  private void login(int loginsSeen, Browser browser) throws ToolException, InterruptedException {
    loggingIn.lockInterruptibly();
    try {
      if (logins.get() == loginsSeen) {
        loginAlone(browser);
        logins.incrementAndGet();
      }
    } finally {
      loggingIn.unlock();
    }
  }

  private void loginAlone(Browser browser) throws ToolException, InterruptedException {
    TokenStore.Notes notes = store.notes();
    Challenge wanted = challenge;
    String described =
        wanted.equals(Challenge.NONE) ? notes.resourceMetadata() : wanted.resourceMetadata();
    String preferred = settings.issuer() != null ? settings.issuer() : notes.issuer();
    Provider provider = Provider.discover(http, url, described, preferred);
    requireExpected(provider.issuer(), notes.issuer());
    boolean hasMoved = notes.issuer() != null && !notes.issuer().equals(provider.issuer());
    List<String> scopes =
        union(union(hasMoved ? List.of() : notes.scopes(), settings.scopes()), wanted.scopes());
    List<String> asked = scopes.isEmpty() ? provider.resourceScopes() : scopes;
    Login login;
    if (settings.isMachine()) {
      login =
          new TokenEndpoint(http, settings)
              .asClient(
                  Login.Terms.of(provider, Client.configured(settings, provider).orElseThrow(), 0),
                  asked);
    } else {
      Login.Terms working =
          wantsMoreScope && !hasMoved ? store.login().map(Login::terms).orElse(null) : null;
      login =
          new BrowserFlow(http, settings, provider, threads).run(server, browser, asked, working);
    }
    store.change(provider.issuer(), old -> login);
    store.changeNotes(old -> new TokenStore.Notes(provider.issuer(), described, asked));
    if (hasMoved) {
      store.change(Objects.requireNonNull(notes.issuer()), old -> null);
    }
  }

  /** A client from settings belongs to one issuer, so its secret is shown to no other. */
  private void requireExpected(String issuer, @Nullable String lastIssuer) throws ToolException {
    String expected =
        settings.issuer() != null || settings.clientId() == null ? settings.issuer() : lastIssuer;
    if (expected != null && !Provider.isSameIssuer(expected, issuer)) {
      throw AuthHttp.failure(
          "Server \""
              + server
              + "\" now logs in at "
              + issuer
              + ", but its client belongs to "
              + expected
              + ". If the change is right, set \"issuer\" and the client in the entry's \"oauth\" object.");
    }
  }

  /** Forgets the tokens, asks their issuer to revoke them, and says whether there were any. */
  public boolean logout() throws ToolException, InterruptedException {
    Login login = store.login().orElse(null);
    if (login != null) {
      store.change(login.terms().issuer(), old -> null);
    }
    store.deleteNotes();
    challenge = Challenge.NONE;
    if (login != null && !login.terms().revocationEndpoint().isEmpty()) {
      try {
        new TokenEndpoint(http, settings).revoke(login);
      } catch (ToolException unreachable) {
        // They are gone from here, which must work offline too.
      }
    }
    return login != null;
  }

  /** Waits for a renewal that is under way to be stored. */
  @Override
  public void close() {
    try {
      if (renewing.tryLock(SETTLE_SECONDS, TimeUnit.SECONDS)) {
        renewing.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static List<String> union(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).distinct().toList();
  }
}
