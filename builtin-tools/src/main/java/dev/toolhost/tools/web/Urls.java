package dev.toolhost.tools.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ToolException;
import java.net.IDN;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.HexFormat;
import java.util.Locale;

/** Turns URLs as people and servers write them into the one form that is judged and fetched. */
final class Urls {
  private Urls() {}

  static URI parse(String text) throws ToolException {
    try {
      return normalize(new URL(text.strip()));
    } catch (MalformedURLException | URISyntaxException | IllegalArgumentException e) {
      throw ToolException.invalidInput(
          "That is not a URL that can be fetched ("
              + e.getMessage()
              + "). Give one such as https://example.com/page.");
    }
  }

  /** Where a Location header leads. */
  static URI follow(URI from, String location) throws ToolException {
    // java.net.URL would drop the path's last part before a bare query.
    String reference = location.startsWith("?") ? from.getRawPath() + location : location;
    try {
      return normalize(new URL(from.toURL(), reference));
    } catch (MalformedURLException | URISyntaxException | IllegalArgumentException e) {
      throw new ToolException(
          from + " redirected to a URL that cannot be fetched: " + e.getMessage() + ".");
    }
  }

  private static URI normalize(URL url) throws MalformedURLException, URISyntaxException {
    if (!url.getProtocol().equals("http") && !url.getProtocol().equals("https")) {
      throw new MalformedURLException("only http and https are supported");
    }
    if (url.getUserInfo() != null) {
      throw new MalformedURLException("a user name or password in a URL is not supported");
    }
    if (url.getPort() > 0xFFFF) {
      throw new MalformedURLException("the port is out of range");
    }
    String host = IDN.toASCII(url.getHost()).toLowerCase(Locale.ROOT);
    if (host.contains("_")) {
      throw new MalformedURLException("an underscore in a host name is not supported");
    }
    URI origin = new URI(url.getProtocol(), null, host, url.getPort(), null, null, null);
    if (!host.equals(origin.getHost()) || host.contains("%")) {
      throw new MalformedURLException("the host name is not valid");
    }
    return new URI(origin + (url.getPath().isEmpty() ? "/" : "") + escape(url.getFile()));
  }

  /** Escapes what a browser would, and leaves existing escapes as they are. */
  private static String escape(String pathAndQuery) {
    byte[] bytes = pathAndQuery.getBytes(UTF_8);
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      byte b = bytes[i];
      boolean startsEscape =
          i + 2 < bytes.length
              && HexFormat.isHexDigit(bytes[i + 1])
              && HexFormat.isHexDigit(bytes[i + 2]);
      if (b <= ' ' || "\"<>[\\]^`{|}\177".indexOf(b) >= 0 || (b == '%' && !startsEscape)) {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      } else {
        escaped.append((char) b);
      }
    }
    return escaped.toString();
  }
}
