package dev.toolhost.mcp.transport;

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
  private final Map<String, String> environment;

  EnvironmentProxies(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public List<Proxy> select(URI url) {
    String setting = variable(url.getScheme() + "_proxy");
    if (setting.isEmpty() || HttpAccess.isLoopback(url) || isExempt(url)) {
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

  private boolean isExempt(URI url) {
    String host = "." + url.getHost().toLowerCase(Locale.ROOT);
    for (String entry : variable("no_proxy").toLowerCase(Locale.ROOT).split("[, ]+", -1)) {
      String suffix = "." + entry.replaceFirst("^\\*?\\.", "");
      if (entry.equals("*")
          || (!entry.isEmpty()
              && (host.endsWith(suffix) || (host + ":" + url.getPort()).endsWith(suffix)))) {
        return true;
      }
    }
    return false;
  }

  private String variable(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return environment
        .getOrDefault(lower, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }
}
