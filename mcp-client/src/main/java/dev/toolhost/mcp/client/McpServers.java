package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolSource;
import dev.toolhost.mcp.auth.Browser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One host's MCP servers. Each starts when something needs it. Safe for many threads. */
public final class McpServers implements ToolSource, ResourceSource, PromptSource, AutoCloseable {
  private final ServerPool pool;
  private final Listeners listeners;
  private final Predicate<String> isDenied;
  private volatile Roster roster = new Roster(List.of());

  public McpServers(ServerPool pool) {
    this(pool, server -> false);
  }

  /** A server whose name is denied is neither listed nor started ahead of a call. */
  public McpServers(ServerPool pool, Predicate<String> isDenied) {
    this.isDenied = isDenied;
    this.pool = pool;
    this.listeners = new Listeners(pool.threads());
  }

  /**
   * Sets the servers, in listing order. One whose settings are unchanged keeps running; one that
   * changed or went is stopped before this returns.
   *
   * @param redact hides secrets in errors and logs
   */
  public synchronized void configure(
      List<ServerConfig> servers,
      Function<ServerConfig, ProcessStarter> starters,
      UnaryOperator<String> redact) {
    List<String> names = new ArrayList<>();
    for (ServerConfig config : servers) {
      names.add(config.name());
    }
    Map<String, Lease> old = new LinkedHashMap<>();
    for (Member member : roster.members()) {
      old.put(member.name(), member.lease());
    }
    List<Member> next = new ArrayList<>();
    Set<String> changed = new LinkedHashSet<>(old.keySet());
    for (ServerConfig written : servers) {
      ServerConfig config = Roster.unlessClashing(written, servers);
      Lease previous = old.get(config.name());
      ProcessStarter starter = spec -> starters.apply(config).start(spec);
      Lease lease = pool.acquire(config, previous, starter, redact, listeners);
      next.add(new Member(lease, Namespace.of(config.name(), names)));
      if (previous != null && previous.server().equals(lease.server())) {
        changed.remove(config.name());
      } else {
        changed.add(config.name());
      }
    }
    // Stopped first, in case the old server holds something that its successor needs.
    pool.release(new ArrayList<>(old.values()));
    roster = new Roster(List.copyOf(next));
    for (String name : changed) {
      listeners.everythingChanged(name);
    }
  }

  /** Returns what removes the listener. */
  public Runnable addListener(ServerListener listener) {
    return listeners.add(listener);
  }

  /** Whether any server is configured and not disabled. */
  public boolean hasServers() {
    for (Member member : roster.members()) {
      if (!member.isDisabled()) {
        return true;
      }
    }
    return false;
  }

  /** Starts, in the background, the server that a tool or prompt of this name would be on. */
  public void prestart(String toolName) {
    List<Member> candidates = roster.candidates(toolName);
    if (!candidates.isEmpty() && !isDenied.test(candidates.get(0).name())) {
      candidates.get(0).server().start();
    }
  }

  /** Makes the next listing ask the servers, whatever is saved. */
  public void refresh() {
    for (Member member : roster.members()) {
      member.server().refresh();
    }
  }

  /** Every server's state just now. Starts nothing. */
  public List<ServerStatus> status() {
    return roster.members().stream().map(member -> ServerStatus.of(member.server(), null)).toList();
  }

  /** Connects to every server at once, waits, and gives the state that each ended in. */
  public List<ServerStatus> check() throws InterruptedException {
    List<Member> all = roster.members();
    Map<String, ToolException> failures = new ConcurrentHashMap<>();
    Survey.of(
        all,
        pool.threads(),
        member -> {
          try {
            member.server().catalog(ListKind.TOOLS).forCall();
          } catch (ToolException e) {
            failures.put(member.name(), e);
          }
          return Listing.of(List.of());
        });
    return all.stream()
        .map(member -> ServerStatus.of(member.server(), failures.get(member.name())))
        .toList();
  }

  /** Stops a server, and starts it again in the background. */
  public void restart(String name) throws ToolException {
    Server server = roster.require(name).server();
    server.disconnect();
    server.start();
  }

  /** Where a server's standard error is kept. The file may not exist yet. */
  public Path logFile(String name) throws ToolException {
    return roster.require(name).server().log().file();
  }

  /** Logs in to a remote server with OAuth, and returns once its tokens are stored. */
  public void login(String name, Browser forThisLogin) throws ToolException, InterruptedException {
    Server server = roster.require(name).server();
    server.dialer().remote().oauth();
    try {
      server.catalog(ListKind.TOOLS).forCall();
    } catch (ToolException expected) {
      // The refusal has told the login where to go and what to ask for.
    }
    server.login(forThisLogin);
    listeners.everythingChanged(server.config().name());
  }

  /** Forgets a server's tokens, and says whether there were any. */
  public boolean logout(String name) throws ToolException, InterruptedException {
    Server server = roster.require(name).server();
    boolean hadTokens = server.logout();
    listeners.everythingChanged(server.config().name());
    return hadTokens;
  }

  @Override
  public Listing<Tool<?, ?>> tools() throws InterruptedException {
    return Survey.of(allowed(), pool.threads(), member -> member.tools().list());
  }

  /** Starts the tool's server, because a call must go by the running server's own definition. */
  @Override
  public Optional<Tool<?, ?>> findTool(String name) throws ToolException, InterruptedException {
    return roster.find(name, Member::tools);
  }

  /** For describing a tool, not calling it: a saved list answers, if there is one. */
  @Override
  public Optional<Tool<?, ?>> peekTool(String name) throws ToolException, InterruptedException {
    for (Member member : roster.candidates(name)) {
      Tool<?, ?> tool = member.tools().findKnown(name);
      if (tool != null) {
        return Optional.of(tool);
      }
    }
    return findTool(name);
  }

  @Override
  public List<String> knownToolNames() {
    List<String> names = new ArrayList<>();
    for (Member member : roster.members()) {
      names.addAll(member.tools().knownNames());
    }
    return names;
  }

  @Override
  public Listing<Prompt> prompts() throws InterruptedException {
    return Survey.of(allowed(), pool.threads(), member -> member.prompts().list());
  }

  @Override
  public Optional<Prompt> findPrompt(String name) throws ToolException, InterruptedException {
    return roster.find(name, Member::prompts);
  }

  @Override
  public Listing<Entry> resources() throws InterruptedException {
    return resourcesOf(allowed()).list(ListKind.RESOURCES);
  }

  @Override
  public Listing<Entry> templates() throws InterruptedException {
    return resourcesOf(allowed()).list(ListKind.TEMPLATES);
  }

  /** Lists one server's resources or templates, and starts no other. */
  Listing<Entry> listOn(String server, ListKind kind) throws ToolException, InterruptedException {
    Member member = roster.require(server);
    if (isDenied.test(member.name())) {
      throw new ToolException(
          ErrorKind.DENIED, "A rule denies the server \"" + server + "\", and so its resources.");
    }
    member.server().connection();
    return resourcesOf(List.of(member)).list(kind);
  }

  /** Naming a server starts nothing here, and accepts any URI. */
  @Override
  public Optional<Found> findResource(@Nullable String server, String uri)
      throws ToolException, InterruptedException {
    Optional<Member> owner = server == null ? ownerOf(uri) : Optional.of(roster.require(server));
    return owner.map(member -> new McpResource(member.server(), uri));
  }

  @Override
  public List<String> completeResource(
      String template, String variable, String prefix, Map<String, String> known)
      throws ToolException, InterruptedException {
    Optional<Member> owner = resourcesOf(allowed()).templateOwner(template);
    ObjectNode reference = Json.object().put("type", "ref/resource").put("uri", template);
    return owner.isEmpty() ? List.of() : owner.get().complete(reference, variable, prefix, known);
  }

  @Override
  public Optional<Runnable> subscribe(String uri, Runnable listener)
      throws ToolException, InterruptedException {
    Optional<Member> owner = resourcesOf(allowed()).owner(uri);
    return owner.isEmpty() ? Optional.empty() : owner.get().server().subscribe(uri, listener);
  }

  /** Stops the servers that no other host of the pool uses. */
  @Override
  public synchronized void close() {
    List<Lease> leases = new ArrayList<>();
    for (Member member : roster.members()) {
      leases.add(member.lease());
    }
    roster = new Roster(List.of());
    pool.release(leases);
  }

  /** Denied servers are asked last, and only so that the read can be refused by its rule. */
  private Optional<Member> ownerOf(String uri) throws ToolException, InterruptedException {
    List<Member> allowed = allowed();
    Optional<Member> owner = resourcesOf(allowed).owner(uri);
    List<Member> denied = new ArrayList<>(roster.members());
    denied.removeAll(allowed);
    return owner.isPresent() ? owner : resourcesOf(denied).owner(uri);
  }

  private List<Member> allowed() {
    List<Member> allowed = new ArrayList<>(roster.members());
    allowed.removeIf(member -> isDenied.test(member.name()));
    return allowed;
  }

  private ServerResources resourcesOf(List<Member> servers) {
    return new ServerResources(servers, pool.threads());
  }
}
