package dev.toolhost.tools.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.RunningCall;
import dev.toolhost.runtime.call.ToolCall;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every name resolves to this test's own loopback server, or to nothing. */
class WebFetchTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> lookUps = new CopyOnWriteArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  @TempDir private Path scratch;
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  private InetAddress[] lookUp(String host) throws UnknownHostException {
    lookUps.add(host);
    if (host.endsWith(".invalid")) {
      throw new UnknownHostException(host);
    }
    return new InetAddress[] {LOOPBACK};
  }

  private HostBuilder host() throws IOException {
    return ToolHost.builder()
        .project(Files.createDirectories(scratch.resolve("project")))
        .home(scratch.resolve("home"))
        .environment(environment)
        .tool(new WebFetch(this::lookUp));
  }

  private String url(String host, String path) {
    return "http://" + host + ":" + server.getAddress().getPort() + path;
  }

  private void serve(String path, int status, byte[] body, String... headers) {
    server.createContext(path, exchange -> answer(exchange, status, body, headers));
  }

  private void answer(HttpExchange exchange, int status, byte[] body, String... headers)
      throws IOException {
    requests.add(exchange.getRequestURI().toString());
    for (int i = 0; i < headers.length; i += 2) {
      exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
    }
    exchange.sendResponseHeaders(status, 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  private static ObjectNode input(String url) {
    return Json.object().put("url", url).put("prompt", "Summarise.");
  }

  private static Outcome fetch(HostBuilder builder, String url) throws Exception {
    try (ToolHost host = builder.build();
        Session session = host.openSession()) {
      return session.call("WebFetch", input(url));
    }
  }

  private Outcome fetch(String path) throws Exception {
    return fetch(host().allow("WebFetch"), url("localhost", path));
  }

  @Test
  void convertsCompressedHtmlInItsCharset() throws Exception {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write("<h1>Größe</h1><a href=b>more</a>".getBytes(StandardCharsets.ISO_8859_1));
    }
    serve(
        "/a",
        200,
        zipped.toByteArray(),
        "Content-Type",
        "text/html; charset=iso-8859-1",
        "Content-Encoding",
        "gzip");
    assertThat(fetch("/a").text()).isEqualTo("# Größe\n\n[more](" + url("localhost", "/b") + ")");
  }

  @Test
  void asksFirst() throws Exception {
    serve("/", 200, new byte[0]);
    assertThat(fetch(host(), url("localhost", "/")).error().kind())
        .isEqualTo(ErrorKind.NEEDS_APPROVAL);
    assertThat(lookUps).isEmpty();
  }

  @Test
  void pagesJoinUpFromOneRequest() throws Exception {
    String text = "a" + "🙂".repeat(WebFetch.PAGE_CHARS);
    serve("/", 200, text.getBytes(UTF_8), "Content-Type", "text/plain");
    serve("/short", 200, new byte[0]);
    StringBuilder joined = new StringBuilder();
    try (ToolHost host = host().allow("WebFetch").build();
        Session session = host.openSession()) {
      while (joined.length() < text.length()) {
        String page =
            session
                .call("WebFetch", input(url("localhost", "/")).put("offset", joined.length()))
                .text();
        session.call("WebFetch", input(url("localhost", "/short")));
        joined.append(page.split("\n\n")[0]);
        assertThat(page.endsWith("offset=" + joined.length() + ".]"))
            .isEqualTo(joined.length() < text.length());
      }
      assertThat(
              session
                  .call("WebFetch", input(url("localhost", "/")).put("offset", text.length()))
                  .error()
                  .kind())
          .isEqualTo(ErrorKind.INVALID_INPUT);
    }
    assertThat(joined).hasToString(text);
    assertThat(requests).containsOnlyOnce("/");
  }

  @Test
  void rulesAreCheckedAtEachRedirect() throws Exception {
    serve("/start", 302, new byte[0], "Location", "/middle");
    serve("/middle", 307, new byte[0], "Location", url("other.localhost", "/end"));
    serve("/end", 200, "arrived".getBytes(UTF_8));
    String start = url("localhost", "/start");
    assertThat(fetch(host().allow("WebFetch(domain:localhost)"), start).error().kind())
        .isEqualTo(ErrorKind.NEEDS_APPROVAL);
    assertThat(
            fetch(host().allow("WebFetch").deny("WebFetch(domain:other.localhost)"), start)
                .error()
                .kind())
        .isEqualTo(ErrorKind.DENIED);
    assertThat(requests).doesNotContain("/end");
    assertThat(fetch("/start").text())
        .contains("Redirected to", "other.localhost")
        .endsWith("arrived");
  }

  @Test
  void redirectLoopEnds() throws Exception {
    serve("/", 302, new byte[0], "Location", "/");
    assertThat(fetch("/").error().message()).contains("more than 10 times");
  }

  @Test
  void publicNameForALoopbackAddressIsRefused() throws Exception {
    serve("/", 200, new byte[0]);
    assertThat(fetch(host().allow("WebFetch"), url("docs.example.com", "/")).error().kind())
        .isEqualTo(ErrorKind.DENIED);
    assertThat(requests).isEmpty();
  }

  @Test
  void connectsToTheAddressThatItChecked() throws Exception {
    serve("/", 200, "here".getBytes(UTF_8));
    assertThat(fetch(host().allow("WebFetch"), url("known-only-here.localhost", "/")).text())
        .isEqualTo("here");
    assertThat(lookUps).containsExactly("known-only-here.localhost");
  }

  @Test
  void errorsSayWhatHappened() throws Exception {
    serve("/gone", 404, "<p>Try /new".getBytes(UTF_8), "Content-Type", "text/html");
    serve("/pdf", 200, new byte[9], "Content-Type", "application/pdf");
    assertThat(fetch("/gone").error().message()).contains("404", "Try /new");
    assertThat(fetch("/pdf").error().message()).contains("binary", "application/pdf");
    assertThat(fetch(host().allow("WebFetch"), "http://a.invalid/").error().message())
        .contains("no address", "a.invalid");
    assertThat(fetch(host(), "file:///a").error().kind()).isEqualTo(ErrorKind.INVALID_INPUT);
  }

  @Test
  void endlessBodyIsCut() throws Exception {
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          byte[] block = "y\n".repeat(4096).getBytes(UTF_8);
          while (true) {
            exchange.getResponseBody().write(block);
          }
        });
    String note = "[Truncated: the page is too large, and only its start was read.]\n\n";
    assertThat(fetch("/").text())
        .startsWith(note)
        .contains(" of " + (note.length() + Body.MAX_BYTES) + ".");
  }

  @Test
  void limitsCountTagsAndDecompressedBytes() throws Exception {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write("y".repeat(Body.MAX_BYTES + 1).getBytes(UTF_8));
    }
    serve("/zip", 200, zipped.toByteArray(), "Content-Encoding", "gzip");
    serve(
        "/tags",
        200,
        "<br>".repeat(Html.MAX_TAGS + 1).getBytes(UTF_8),
        "Content-Type",
        "text/html");
    serve("/error", 500, "y".repeat(2005).getBytes(UTF_8));
    assertThat(fetch("/zip").text()).startsWith("[Truncated: the page is too large");
    assertThat(fetch("/tags").text()).startsWith("[Truncated: the page is too large");
    assertThat(fetch("/error").error().message()).contains("5 more characters were cut");
  }

  @Test
  void cancelClosesTheConnection() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, LOOPBACK);
        ToolHost host = host().allow("WebFetch").build();
        Session session = host.openSession()) {
      RunningCall call =
          session.start(
              ToolCall.of("WebFetch", input("http://localhost:" + silent.getLocalPort())));
      try (Socket connection = silent.accept()) {
        assertThat(connection.getInputStream().read()).isEqualTo('G');
        call.cancel();
        assertThat(call.outcome().get().error().kind()).isEqualTo(ErrorKind.CANCELLED);
        try {
          connection.getInputStream().readAllBytes();
        } catch (IOException reset) {
          assertThat(reset).hasMessageContaining("reset");
        }
      }
    }
  }

  @Test
  void goesThroughAProxyThatWantsAPassword() throws Exception {
    String login = "Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8));
    server.createContext(
        "/",
        exchange -> {
          boolean known =
              login.equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
          answer(
              exchange,
              known ? 200 : 407,
              "proxied".getBytes(UTF_8),
              "Proxy-Authenticate",
              "Basic realm=\"x\"");
        });
    environment.put("http_proxy", url("me:p%40ss@localhost", ""));
    assertThat(fetch(host().allow("WebFetch"), "http://docs.invalid/a").text())
        .isEqualTo("proxied");
    assertThat(requests).containsOnly("http://docs.invalid/a");
    assertThat(fetch(host().allow("WebFetch"), url("docs.example.com", "/")).error().kind())
        .isEqualTo(ErrorKind.DENIED);
  }
}
