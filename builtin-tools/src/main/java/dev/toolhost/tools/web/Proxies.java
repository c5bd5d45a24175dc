package dev.toolhost.tools.web;

import dev.toolhost.api.ToolException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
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
    String name = url.getScheme() + "_proxy";
    name = variable(name, environment).isEmpty() ? "all_proxy" : name;
    String value = variable(name, environment);
    if (value.isEmpty() || isExempt(url, variable("no_proxy", environment))) {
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

  private static String variable(String name, Map<String, String> environment) {
    String value = environment.getOrDefault(name, "");
    return (value.isEmpty() ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "") : value)
        .strip();
  }

  private static boolean isExempt(URI url, String exemptions) {
    String host = url.getHost();
    int usualPort = url.getScheme().equals("https") ? 443 : 80;
    String withPort = host + ":" + (url.getPort() < 0 ? usualPort : url.getPort());
    for (String entry : exemptions.toLowerCase(Locale.ROOT).split("[,\\s]+", -1)) {
      String domain = "." + entry.replaceFirst("^\\*?\\.", "");
      boolean covers = ("." + host).endsWith(domain) || ("." + withPort).endsWith(domain);
      if (entry.equals("*") || host.equals("[" + entry + "]") || (covers && !entry.isEmpty())) {
        return true;
      }
    }
    return false;
  }
}
