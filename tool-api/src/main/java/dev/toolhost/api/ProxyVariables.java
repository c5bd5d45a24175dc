package dev.toolhost.api;

import java.net.URI;
import java.util.Locale;
import java.util.Map;

/** Reads {@code http_proxy}, {@code no_proxy} and their like from an environment. */
public record ProxyVariables(Map<String, String> environment) {
  /** The variable of that lower-case name, or else of the upper-case one; empty if unset. */
  public String get(String name) {
    String value = environment.getOrDefault(name, "");
    return (value.isEmpty() ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "") : value)
        .strip();
  }

  /** Whether {@code no_proxy} asks for a direct connection. */
  public boolean exempts(URI url) {
    String host = url.getHost().toLowerCase(Locale.ROOT);
    int usualPort = url.getScheme().equals("https") ? 443 : 80;
    String withPort = host + ":" + (url.getPort() < 0 ? usualPort : url.getPort());
    for (String entry : get("no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+", -1)) {
      String domain = "." + entry.replaceFirst("^\\*?\\.", "");
      boolean covers = ("." + host).endsWith(domain) || ("." + withPort).endsWith(domain);
      if (entry.equals("*") || host.equals("[" + entry + "]") || (covers && !entry.isEmpty())) {
        return true;
      }
    }
    return false;
  }
}
