package dev.toolhost.mcp.transport;

import dev.toolhost.api.ProxyVariables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses a proxy by {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. */
final class EnvironmentProxies extends ProxySelector {
  private final ProxyVariables variables;

  EnvironmentProxies(Map<String, String> environment) {
    variables = new ProxyVariables(environment);
  }

  /** Null for a direct connection. No message shows the variable, which may hold a password. */
  @Nullable InetSocketAddress addressFor(URI url) throws ConnectException {
    String name = url.getScheme().toLowerCase(Locale.ROOT) + "_proxy";
    String setting = variables.get(name);
    if (setting.isEmpty() || HttpAccess.isLoopback(url) || variables.exempts(url)) {
      return null;
    }
    String problem =
        name + " must look like http://host:port; SOCKS and TLS to a proxy are not supported";
    try {
      URI proxy = URI.create(setting.contains("://") ? setting : "http://" + setting);
      if (!"http".equalsIgnoreCase(proxy.getScheme())) {
        throw new ConnectException(problem);
      }
      return InetSocketAddress.createUnresolved(
          proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort());
    } catch (IllegalArgumentException malformed) {
      throw new ConnectException(problem);
    }
  }

  @Override
  public List<Proxy> select(URI url) {
    try {
      InetSocketAddress address = addressFor(url);
      return List.of(address == null ? Proxy.NO_PROXY : new Proxy(Proxy.Type.HTTP, address));
    } catch (ConnectException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void connectFailed(URI url, SocketAddress proxy, IOException failure) {
    // There is no second proxy to try; the request reports the failure.
  }
}
