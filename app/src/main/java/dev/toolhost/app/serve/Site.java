package dev.toolhost.app.serve;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A host in lower case, and its port or -1. Read as a {@link URL}, since {@link URI} has no host
 * for a name with an underscore, as containers often have.
 */
record Site(String host, int port) {
  /** Reads {@code HOST[:PORT]}. Null for anything else. */
  static @Nullable Site parse(@Nullable String text) {
    try {
      URL url = new URI("http://" + Objects.requireNonNullElse(text, "")).toURL();
      boolean isBare = Objects.equals(text, url.getAuthority()) && url.getUserInfo() == null;
      return isBare && !url.getHost().isEmpty()
          ? new Site(url.getHost().toLowerCase(Locale.ROOT), url.getPort())
          : null;
    } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
      return null;
    }
  }

  /** The site of a URL or an origin, of any scheme. Null if it has none. */
  static @Nullable Site ofUrl(String text) {
    try {
      return parse(new URI(text).getRawAuthority());
    } catch (URISyntaxException e) {
      return null;
    }
  }
}
