package dev.toolhost.mcp.transport;

import dev.toolhost.api.ProxyVariables;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Chooses a proxy by {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. */
final class EnvironmentProxies extends ProxySelector {
  private final ProxyVariables variables;

  EnvironmentProxies(Map<String, String> environment) {
    variables = new ProxyVariables(environment);
  }

  @Override
  public List<Proxy> select(URI url) {
    String setting = variables.get(url.getScheme().toLowerCase(Locale.ROOT) + "_proxy");
    if (setting.isEmpty() || HttpAccess.isLoopback(url) || variables.exempts(url)) {
      return List.of(Proxy.NO_PROXY);
    }
    URI proxy = URI.create(setting.contains("://") ? setting : "http://" + setting);
    int port = proxy.getPort() < 0 ? 80 : proxy.getPort();
    return List.of(new Proxy(Proxy.Type.HTTP, new InetSocketAddress(proxy.getHost(), port)));
  }

  @Override
  public void connectFailed(URI url, SocketAddress proxy, IOException failure) {
    // There is no second proxy to try; the request reports the failure.
  }
}
