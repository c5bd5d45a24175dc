package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyTest extends HttpRigTest {
  /** 127.0.0.1, in a spelling that does not get the exemption of loopback. */
  private static final String HOST = "2130706433";

  private final List<String> heads = new CopyOnWriteArrayList<>();
  private ServerSocket proxy;

  @BeforeEach
  void listen() throws IOException {
    proxy = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  }

  @AfterEach
  void stopListening() throws IOException {
    proxy.close();
  }

  @Test
  void httpsIsTunnelledAndTheProxySeesNoHeader() throws Exception {
    SSLContext usual = SSLContext.getDefault();
    SSLContext selfSigned = selfSigned();
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(selfSigned));
    server.setExecutor(rig.threads);
    server.createContext("/", http("era=modern")::handle);
    server.start();
    int port = server.getAddress().getPort();
    serve("200 OK", port);
    try {
      assertThat(failureOf(() -> call("https", port, "127.0.0.1:" + proxy.getLocalPort())))
          .hasMessageContaining("certif");
      // No other test uses TLS, so none is affected.
      SSLContext.setDefault(selfSigned);
      assertThat(call("https", port, "http://127.0.0.1:" + proxy.getLocalPort()).isError())
          .isFalse();
    } finally {
      SSLContext.setDefault(usual);
      server.stop(0);
    }
    assertThat(heads)
        .isNotEmpty()
        .allMatch(head -> head.startsWith("CONNECT ") && !head.contains(Rig.SECRET));
  }

  @ParameterizedTest
  @CsvSource({"https,407 Who,password", "http,407 Who,password", "https,403 No,403"})
  void refusalNamesTheProxy(String scheme, String status, String reason) throws Exception {
    serve(status, 0);
    String address = "127.0.0.1:" + proxy.getLocalPort();
    assertThat(failureOf(() -> call(scheme, proxy.getLocalPort(), "http://me:hunter2@" + address)))
        .hasMessageContainingAll("the proxy at " + address, reason)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"socks5://", "https://", "http://me:hunter2 @"})
  void unusableSettingIsNamedButNotShown(String start) throws Exception {
    serve("403 No", 0);
    assertThat(
            failureOf(
                () ->
                    call(
                        "https",
                        proxy.getLocalPort(),
                        start + "127.0.0.1:" + proxy.getLocalPort())))
        .hasMessageContaining("https_proxy must look like")
        .hasMessageNotContaining("hunter2");
    assertThat(heads).isEmpty();
  }

  @Test
  void exemptHostIsReachedDirectly() throws Exception {
    serve("403 No", 0);
    rig.environment.put("NO_PROXY", "*");
    int port = URI.create(http().url("")).getPort();
    assertThat(call("http", port, "127.0.0.1:" + proxy.getLocalPort()).isError()).isFalse();
    assertThat(heads).isEmpty();
  }

  private ToolResult call(String scheme, int port, String setting) throws Exception {
    rig.environment.put(scheme.toUpperCase(Locale.ROOT) + "_PROXY", setting);
    ObjectNode entry = Json.object().put("url", scheme + "://" + HOST + ":" + port + "/mcp");
    entry.putObject("headers").put("Authorization", Rig.SECRET);
    return rig.with(entry).call("echo", "{}");
  }

  /** Answers every request with a status, and then tunnels to a port unless that is 0. */
  private void serve(String status, int port) {
    rig.threads.submit(
        () -> {
          while (true) {
            Socket client = proxy.accept();
            rig.threads.submit(() -> answer(client, status, port));
          }
        });
  }

  private long answer(Socket client, String status, int port) throws IOException {
    try (client) {
      BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      heads.add(in.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.joining("\n")));
      String more = port == 0 ? "Content-Length: 0\r\nConnection: close\r\n" : "";
      client
          .getOutputStream()
          .write(("HTTP/1.1 " + status + "\r\n" + more + "\r\n").getBytes(UTF_8));
      if (port == 0) {
        return in.transferTo(Writer.nullWriter());
      }
      try (Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
        rig.threads.submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
        return client.getInputStream().transferTo(server.getOutputStream());
      }
    }
  }

  private SSLContext selfSigned() throws Exception {
    Path file = folder.resolve("keys.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of(
            "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -dname CN=mock -ext san=ip:127.0.0.1 -storepass dummy1"
                .split(" ")));
    command.addAll(List.of("-keystore", file.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "dummy1".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "dummy1".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
