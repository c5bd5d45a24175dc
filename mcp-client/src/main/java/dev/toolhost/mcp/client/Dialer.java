package dev.toolhost.mcp.client;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.transport.Fault;
import dev.toolhost.mcp.transport.StdioTransport;
import dev.toolhost.mcp.transport.Transport;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one server's connections, and keeps track of them so that all can be closed. */
final class Dialer {
  private final Connection.Owner owner;
  private final Supplier<ProcessStarter> starter;
  private final ServerLog log;
  private final ServerPool.Services services;
  private final List<Connection> opened = new CopyOnWriteArrayList<>();
  private volatile @Nullable RemoteServer remote;
  private volatile boolean shut;

  Dialer(
      Connection.Owner owner,
      Supplier<ProcessStarter> starter,
      ServerLog log,
      ServerPool.Services services) {
    this.owner = owner;
    this.starter = starter;
    this.log = log;
    this.services = services;
  }

  /** Starts the server, or prepares to reach it. */
  synchronized Connection dial(boolean oldSse) throws ToolException {
    if (shut) {
      throw log.failure(new Fault.Broken("was stopped"));
    }
    log.clearTail();
    Connection connection = new Connection(transport(oldSse), owner, log, services);
    opened.removeIf(Connection::isClosed);
    opened.add(connection);
    connection.transport().start();
    return connection;
  }

  private Function<Transport.Receiver, Transport> transport(boolean oldSse) throws ToolException {
    if (!(owner.config().endpoint() instanceof Endpoint.Local local)) {
      RemoteServer server = remote();
      return receiver -> server.transport(oldSse, receiver);
    }
    try {
      ChildProcess child = starter.get().start(local.spec());
      return receiver ->
          new StdioTransport(child, local.exitGrace(), log::output, services.threads(), receiver);
    } catch (IOException e) {
      String program = local.spec().command().get(0);
      throw log.failure(
          new Fault.Broken("could not be started as " + program + ": " + ToolException.reason(e)));
    }
  }

  /** The HTTP side, which is loaded only for a server that has a URL. */
  synchronized RemoteServer remote() throws ToolException {
    ServerConfig config = owner.config();
    if (config.endpoint() instanceof Endpoint.Off off) {
      throw new ToolException(off.kind(), off.reason());
    }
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

  /** Hides the credentials that toolhost itself obtained for this server. */
  String redact(String text) {
    RemoteServer http = remote;
    return http == null ? text : http.redact(text);
  }

  boolean isShut() {
    return shut;
  }

  void hangUp() {
    opened.forEach(Connection::close);
  }

  /** Refuses any further start, and says whether there is anything for {@link #close} to stop. */
  synchronized boolean shut() {
    shut = true;
    return !opened.isEmpty() || remote != null;
  }

  void close() {
    hangUp();
    RemoteServer http = remote;
    if (http != null) {
      http.close();
    }
  }
}
