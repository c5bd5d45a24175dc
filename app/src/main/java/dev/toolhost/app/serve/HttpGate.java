package dev.toolhost.app.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import dev.toolhost.api.Bom;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import dev.toolhost.runtime.ToolHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the server listens, and who may talk to it there. */
final class HttpGate {
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");
  private static final Pattern IP_ADDRESS = Pattern.compile("[0-9.]+|\\[.*]");
  private static final String SCHEME = "Bearer ";

  private final InetSocketAddress address;
  private final String host;
  private final Set<String> names = new HashSet<>(LOOPBACK);
  private final @Nullable Path tokenFile;
  private final byte[] token;

  HttpGate(String hostAndPort, Options options, ToolHost tools)
      throws ToolException, InterruptedException {
    Site site = Site.parse(hostAndPort.contains(":") ? hostAndPort : "127.0.0.1:" + hostAndPort);
    if (site == null || site.port() < 0 || site.port() > 65_535) {
      throw Options.usage(
          "--http takes a port, or a host and port such as 127.0.0.1:8765; not \""
              + hostAndPort
              + "\".");
    }
    host = site.host();
    try {
      address = new InetSocketAddress(InetAddress.getByName(host), site.port());
    } catch (UnknownHostException e) {
      throw Options.usage("--http names the host \"" + host + "\", which is not known.");
    }
    names.add(host);
    for (String name : options.values("--allow-host")) {
      Site allowed = Site.parse(name);
      if (allowed == null) {
        throw Options.usage(
            "--allow-host takes a name such as tools.example.com; not \"" + name + "\".");
      }
      names.add(allowed.host());
    }
    if (options.has("--no-auth") && !isLoopback()) {
      throw Options.usage(
          "--no-auth is only for loopback. Anyone who can reach "
              + host
              + " could run your tools.");
    }
    tokenFile =
        options.has("--no-auth")
            ? null
            : tools.settings().request().home().resolve("tokens").resolve("serve-bearer");
    token = tokenFile == null ? new byte[0] : loadToken(tokenFile, tools.files());
  }

  /** The prefix is the format's version. */
  private static byte[] loadToken(Path file, FileStore files)
      throws ToolException, InterruptedException {
    try {
      return files.locked(
          file,
          () -> {
            String saved = Files.exists(file) ? Bom.strip(Files.readString(file)).strip() : "";
            String text = saved.isEmpty() ? "th1_" + Unguessable.text() : saved;
            files.savePrivate(file, (text + "\n").getBytes(UTF_8));
            return text.getBytes(UTF_8);
          });
    } catch (IOException e) {
      throw ToolException.cannot("keep the bearer token in " + file, e);
    }
  }

  InetSocketAddress address() {
    return address;
  }

  boolean isLoopback() {
    return address.getAddress().isLoopbackAddress();
  }

  String describe(int port) {
    return "Serving http://"
        + host
        + ":"
        + port
        + "/mcp "
        + (tokenFile == null
            ? "to every program on this machine, with no token."
            : "with the bearer token in " + tokenFile)
        + (isLoopback()
            ? ""
            : "\nThe connection is not encrypted. Put a TLS proxy in front of it.");
  }

  boolean isOwnUrl(String url, int port) {
    Site site = Site.ofUrl(url);
    return site != null && site.port() == port && names.contains(site.host());
  }

  void admit(Headers headers) throws HttpRefusal {
    Site target = Site.parse(headers.getFirst("Host"));
    // Rebinding needs a name, so a server that is meant to be reached takes any bare address.
    if (target == null
        || !(names.contains(target.host())
            || (!isLoopback() && IP_ADDRESS.matcher(target.host()).matches()))) {
      throw new HttpRefusal(
          403,
          "The Host header does not name this server. To accept that name, pass --allow-host.");
    }
    for (String origin : headers.getOrDefault("Origin", List.of())) {
      Site page = Site.ofUrl(origin);
      if (page == null || !names.contains(page.host())) {
        throw new HttpRefusal(
            403,
            "Pages of this Origin may not use this server. To accept its name, pass --allow-host.");
      }
    }
    if (tokenFile != null
        && !hasToken(Objects.requireNonNullElse(headers.getFirst("Authorization"), ""))) {
      throw new HttpRefusal(
          401,
          "Send \"Authorization: Bearer TOKEN\". toolhost serve names the token's file when it starts.");
    }
  }

  private boolean hasToken(String header) {
    return header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(header.substring(SCHEME.length()).strip().getBytes(UTF_8), token);
  }
}
