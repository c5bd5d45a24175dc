package dev.toolhost.tools.web;

import dev.toolhost.api.ProxyVariables;
import dev.toolhost.api.ToolException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a proxy from {@code http_proxy}, {@code https_proxy}, {@code all_proxy} and {@code
 * no_proxy}.
 */
final class Proxies {
  private Proxies() {}

  /** Null for a direct connection. */
  static @Nullable URI choose(URI url, Map<String, String> environment) throws ToolException {
    ProxyVariables variables = new ProxyVariables(environment);
    String name = url.getScheme() + "_proxy";
    name = variables.get(name).isEmpty() ? "all_proxy" : name;
    String value = variables.get(name);
    if (value.isEmpty() || variables.exempts(url)) {
      return null;
    }
    // The value may hold a password, so it is left out of messages.
    String problem = name + " must look like http://host:port. SOCKS proxies are not supported.";
    try {
      URI proxy = new URI(value.contains("://") ? value : "http://" + value);
      if (proxy.getHost() == null || !List.of("http", "https").contains(proxy.getScheme())) {
        throw new ToolException(problem);
      }
      return proxy;
    } catch (URISyntaxException malformed) {
      throw new ToolException(problem);
    }
  }
}
