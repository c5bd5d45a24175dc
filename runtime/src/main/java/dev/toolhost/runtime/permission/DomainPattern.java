package dev.toolhost.runtime.permission;

import dev.toolhost.api.glob.Wildcard;
import java.net.IDN;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The host of {@code WebFetch(domain:host)}. */
record DomainPattern(List<String> labels) implements Rule.Specifier {

  static DomainPattern parse(String written) throws RuleSyntaxException {
    String host = canonical(written);
    boolean hasPort = host.contains(":") && !(host.startsWith("[") && host.endsWith("]"));
    if (host.isEmpty()
        || hasPort
        || host.contains("/")
        || host.contains(" ")
        || host.contains("@")) {
      throw new RuleSyntaxException(
          "a domain is a host name alone, with no scheme, port or path, as in WebFetch(domain:example.com)");
    }
    return new DomainPattern(List.of(host.split("\\.", -1)));
  }

  /** In lower-case ASCII, without a trailing dot. Empty if the URL has no host. */
  static String hostOf(URI url) {
    if (url.getHost() != null) {
      return canonical(url.getHost());
    }
    // URI gives no host for a name with an underscore or a non-ASCII letter.
    String authority = Objects.requireNonNullElse(url.getAuthority(), "");
    String host = authority.substring(authority.lastIndexOf('@') + 1);
    return canonical(host.contains(":") ? host.substring(0, host.indexOf(':')) : host);
  }

  boolean matches(String host) {
    if (labels.equals(List.of("*"))) {
      return true;
    }
    String[] given = host.split("\\.", -1);
    int extra = given.length - labels.size();
    if (extra < 0 || (extra > 0 && !labels.get(0).equals("*"))) {
      return false;
    }
    for (int i = 0; i < labels.size(); i++) {
      if (!Wildcard.matches(labels.get(i), given[i + extra])) {
        return false;
      }
    }
    return true;
  }

  private static String canonical(String host) {
    String ascii;
    try {
      ascii = IDN.toASCII(host, IDN.ALLOW_UNASSIGNED);
    } catch (IllegalArgumentException notAHostName) {
      ascii = host;
    }
    return (ascii.endsWith(".") ? ascii.substring(0, ascii.length() - 1) : ascii)
        .toLowerCase(Locale.ROOT);
  }
}
