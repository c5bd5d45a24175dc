package dev.toolhost.mcp.auth;

import java.io.IOException;
import java.net.URI;

/** Shows a person the page where they log in. */
@FunctionalInterface
public interface Browser {
  /**
   * Opens the page, or prints its URL, and returns without waiting. The URL is always http or
   * https.
   *
   * @param server the name in settings of the server that wants the login
   */
  void open(String server, URI page) throws IOException, InterruptedException;
}
